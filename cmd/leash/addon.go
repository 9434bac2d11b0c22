package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/addon"
	"github.com/leash/leash/internal/printable"
	"github.com/spf13/cobra"
)

func addOnCommand() *cobra.Command {
	var pinned string
	install := &cobra.Command{
		Use: "install FILE|URL", Short: "Check, compile and install an add-on, or replace one of the same name", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := interruptible(cmd.Context(), os.Interrupt)
			defer stop()
			if err := installAddOn(ctx, args[0], pinned); err != nil {
				return fmt.Errorf("%s was not installed: %w", withoutPassword(args[0]), err)
			}
			return nil
		},
	}
	install.Flags().StringVar(&pinned, "sha256", "", "refuse the add-on unless the zip has this `HASH`")
	return group("addon", "Install, list or remove add-ons, such as Python", install,
		&cobra.Command{Use: "list", Short: "List the add-ons that leash finds", Args: cobra.NoArgs, RunE: listAddOns},
		&cobra.Command{Use: "remove NAME", Short: "Remove an installed add-on", Args: cobra.ExactArgs(1), RunE: removeAddOn},
	)
}

func installAddOn(ctx context.Context, source, pinned string) (err error) {
	pinned = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(pinned)), "sha256:")
	if pinned != "" && !addon.IsSHA256(pinned) {
		return errors.New("--sha256 is not 64 hexadecimal digits")
	}
	folder, err := addon.InstallFolder()
	if err == nil {
		err = os.MkdirAll(folder, 0o755)
	}
	if err != nil {
		return err
	}
	// It gets its name only once it is known to work, so a failure leaves an older version in place.
	staged, err := os.CreateTemp(folder, ".installing-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(staged.Name()) }() // it is gone if all went well
	sum, err := fetch(ctx, source, staged)
	err = errors.Join(err, staged.Chmod(0o644), staged.Close())
	if err != nil {
		return err
	}
	if pinned != "" && sum != pinned {
		return fmt.Errorf("its sha256 is %s, not %s", sum, pinned)
	}
	manifest, err := readManifest(staged.Name())
	if err == nil {
		err = compileAddOn(ctx, staged.Name(), manifest.Name)
	}
	if err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), "add-on "+staged.Name()+": ", ""))
	}
	target := filepath.Join(folder, manifest.Name+".zip")
	if err := os.Rename(staged.Name(), target); err != nil {
		return err
	}
	_, err = fmt.Printf("installed %s %s as %s\ncommands: %s\nsha256: %s\n",
		manifest.Name, printable.Line(manifest.Version), target, strings.Join(manifest.Commands(), " "), sum)
	return err
}

func readManifest(file string) (addon.Manifest, error) {
	opened, err := addon.Open(file)
	if err != nil {
		return addon.Manifest{}, err
	}
	return opened.Manifest, opened.Close()
}

func compileAddOn(ctx context.Context, file, name string) error {
	e, err := engine.New(engine.Config{AddOns: []string{file}})
	if err != nil {
		return err
	}
	compiled := make(chan error, 1)
	go func() { compiled <- errors.Join(e.CompileAddOns(), e.Close()) }()
	spinner := newProgressBar(unknownSize, "compiling "+name)
	defer func() { _ = spinner.Finish() }() // it only draws
	select {
	case err := <-compiled:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func listAddOns(*cobra.Command, []string) error {
	files, err := addon.Find(addon.Folders())
	if err != nil {
		return err
	}
	if len(files) == 0 {
		warn("no add-on is installed in " + strings.Join(addon.Folders(), " or "))
		return nil
	}
	rows, seen := "NAME\tVERSION\tCOMMANDS\tFILE\n", map[string]bool{}
	for _, file := range files {
		manifest, failure := readManifest(file)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", file, failure))
			continue
		}
		commands := strings.Join(manifest.Commands(), " ")
		if seen[manifest.Name] {
			commands = "(unused: another comes first)"
		}
		seen[manifest.Name] = true
		rows += fmt.Sprintf("%s\t%s\t%s\t%s\n", manifest.Name, printable.Line(manifest.Version), commands, printable.Line(file))
	}
	const gap = 2
	table := tabwriter.NewWriter(os.Stdout, 0, 0, gap, ' ', 0)
	_, failure := fmt.Fprint(table, rows)
	return errors.Join(err, failure, table.Flush())
}

// removeAddOn goes by the manifest's name or the file's, so that a damaged add-on can be removed too.
func removeAddOn(_ *cobra.Command, args []string) error {
	name := strings.TrimSuffix(args[0], ".zip")
	files, err := addon.Find(addon.Folders())
	if err != nil {
		return err
	}
	for _, file := range files {
		manifest, _ := readManifest(file)
		if filepath.Base(file) != name+".zip" && (name == "" || manifest.Name != name) {
			continue
		}
		if err := os.Remove(file); err != nil {
			return err
		}
		_, err = fmt.Println("removed", file)
		return err
	}
	return fmt.Errorf("no add-on named %q is installed; `leash addon list` shows those that are", name)
}
