package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/internal/printable"
	"github.com/spf13/cobra"
)

// wantedFolders returns the host folders that the flags mount, or else the current one.
func (o *options) wantedFolders() (folders []string, flagged []engine.Mount, err error) {
	config, err := o.sandboxConfig(usage{})
	for _, m := range config.Mounts {
		folders = append(folders, hostpath.Canonical(m.Source))
	}
	if len(folders) == 0 {
		folders = []string{hostpath.Canonical(".")}
	}
	return folders, config.Mounts, err
}

// mountsHolding returns those of a state's mounts that hold one of the folders. Only they may be applied to, since the file is not trusted.
func mountsHolding(state engine.State, folders []string) []engine.Mount {
	return slices.DeleteFunc(slices.Clone(state.Mounts), func(m engine.Mount) bool {
		return !slices.ContainsFunc(folders, func(folder string) bool {
			_, inside := hostpath.Within(m.Source, folder)
			return inside
		})
	})
}

func isMissing(m engine.Mount) bool {
	_, err := os.Stat(m.Source)
	return errors.Is(err, os.ErrNotExist)
}

// statesHere returns the default states that hold the wanted folders, and the one that the flags alone would choose, if it is among them.
func (o *options) statesHere() (here []engine.State, own *engine.State, err error) {
	folders, _, err := o.wantedFolders()
	if err != nil {
		return nil, nil, err
	}
	states, _ := engine.DefaultStates() // a damaged one is reported when it is opened, and by `leash status`
	here = slices.DeleteFunc(states, func(state engine.State) bool {
		return len(mountsHolding(state, folders)) == 0 || (o.name != "" && state.Name != o.name)
	})
	ownFile := o.ownStateFile()
	if i := slices.IndexFunc(here, func(state engine.State) bool { return state.File == ownFile }); i >= 0 {
		own = &here[i]
	}
	return here, own, nil
}

// ownStateFile returns the default state file of the flags and the policy, or "".
func (o *options) ownStateFile() string {
	policy, err := o.loadPolicy()
	config, configErr := o.sandboxConfig(usage{defaultState: true})
	if err != nil || configErr != nil {
		return ""
	}
	return engine.DefaultStateFile(policy, config)
}

// findState chooses the state for `leash changes`. It returns nil if that is the one that the flags say.
func (o *options) findState(ctx context.Context, term *console) (*engine.SandboxConfig, error) {
	if o.state != "" {
		return nil, nil
	}
	here, own, err := o.statesHere()
	if err != nil {
		return nil, nil // it is reported when the sandbox is made
	}
	if file := o.ownStateFile(); own == nil && file != "" {
		if _, err := os.Stat(file); err == nil && !isReadable(file) {
			return nil, nil
		}
	}
	touched := slices.DeleteFunc(slices.Clone(here), func(state engine.State) bool { return !state.Touched })
	var chosen engine.State
	switch {
	case len(here) == 0:
		o.explainNoState()
		return nil, nil
	case len(touched) == 1:
		chosen = touched[0]
	case len(touched) == 0 && own != nil:
		chosen = *own
	case len(touched) == 0:
		chosen = here[0]
	case term.attended():
		chosen, err = askForState(ctx, term, touched)
		if err != nil {
			return nil, err
		}
	case own != nil && own.Touched:
		chosen = *own
		warn("other agents have edits here too; `leash status` lists them")
	default:
		return nil, fmt.Errorf("several agents have edits here; choose one with --name or --state:\n%s", numbered(touched))
	}
	if own != nil && chosen.File == own.File && !slices.ContainsFunc(chosen.Mounts, isMissing) {
		return nil, nil
	}
	if chosen.Name != o.name {
		warn("these are the edits of the agent " + chosen.Name)
	}
	folders, _, _ := o.wantedFolders()
	return &engine.SandboxConfig{StateFile: chosen.File, Mounts: slices.DeleteFunc(mountsHolding(chosen, folders), isMissing)}, nil
}

func isReadable(file string) bool {
	_, err := engine.ReadState(file)
	return err == nil
}

// explainNoState keeps an empty list from looking like the truth where the state is only elsewhere.
func (o *options) explainNoState() {
	states, _ := engine.DefaultStates()
	for _, state := range states {
		if i := slices.IndexFunc(state.Mounts, isMissing); i >= 0 && state.Touched {
			gone := printable.Command([]string{state.Mounts[i].Source})
			warn(fmt.Sprintf("no state is kept for this folder. If it was renamed from %s, `leash changes adopt %s` carries the edits over", gone, gone))
			return
		}
	}
	if _, err := os.Stat(o.ownStateFile() + logSuffix); err != nil {
		warn("no state is kept for this folder in " + strings.Join(hostpath.StateFolders(), " or ") +
			". If a server has edited it, that has another --state or XDG_STATE_HOME; `leash mcp config` prints an entry that pins this one")
	}
}

func describeState(state engine.State) string {
	var sources []string
	for _, m := range state.Mounts {
		sources = append(sources, printable.Path(m.Source))
	}
	text := strings.Join(sources, ", ")
	if state.Name != "" {
		text += " (--name " + state.Name + ")"
	}
	return text
}

func numbered(states []engine.State) string {
	var lines []string
	for i, state := range states {
		lines = append(lines, fmt.Sprintf("  %d  %s, in %s", i+1, describeState(state), printable.Path(state.File)))
	}
	return strings.Join(lines, "\n")
}

func askForState(ctx context.Context, term *console, states []engine.State) (engine.State, error) {
	fmt.Fprintf(os.Stderr, "Several agents have edits here:\n%s\n", numbered(states))
	answer, _ := readAnswer(ctx, term.keyboard, "Which one? ")
	number, err := strconv.Atoi(answer)
	if err != nil || number < 1 || number > len(states) {
		return engine.State{}, errors.New("none was chosen")
	}
	return states[number-1], nil
}

func adoptCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use: "adopt OLD-PATH", Short: "Carry a renamed folder's edits over to the current folder", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return failure(o.adopt(cmd.Context(), args[0])) },
	}
}

// adopt carries the pending edits of a folder that was moved over to its new place.
func (o *options) adopt(ctx context.Context, old string) (err error) {
	old = hostpath.Canonical(old)
	states, _ := engine.DefaultStates()
	if o.state != "" {
		state, err := engine.ReadState(o.state)
		if err != nil {
			return err
		}
		states = []engine.State{state}
	}
	states = slices.DeleteFunc(states, func(state engine.State) bool {
		hasOld := slices.ContainsFunc(state.Mounts, func(m engine.Mount) bool { return m.Source == old })
		return !hasOld || (o.name != "" && state.Name != o.name)
	})
	if len(states) == 0 {
		return fmt.Errorf("no state is kept for %s; `leash status` lists the folders that have edits", old)
	}
	folders, _, err := o.wantedFolders()
	if err != nil {
		return err
	}
	e, err := o.engineForStates()
	if err != nil {
		return err
	}
	defer closeAfter(&err, e.Close)
	for _, state := range states {
		if _, err := e.CarryOver(ctx, state, old, folders[0]); err != nil {
			return err
		}
	}
	warn(fmt.Sprintf("the edits of %s are now pending in %s", filepath.Clean(old), folders[0]))
	return nil
}
