package httpserver

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/internal/workspace"
	"github.com/leash/leash/vfs"
	"github.com/spf13/afero"
)

// withFile runs one operation on the file that a request names, as a call of its workspace.
func withFile(r *http.Request, space *workspace.Workspace, use func(files *vfs.FS, name string) error) error {
	relative := r.PathValue("path")
	if !fs.ValidPath(relative) || relative == "." || strings.Contains(relative, "\x00") {
		return refusal{http.StatusBadRequest, "the path has to name a file below " + workspace.Root + ", without . or .."}
	}
	var failure error
	err := space.Sandbox.WithFiles(r.Context(), r.Method+" /files/"+relative, func(files *vfs.FS) error {
		failure = explained(relative, use(files, workspace.Root+"/"+relative))
		return nil
	})
	if err != nil {
		return err
	}
	return failure
}

// explained gives an error of the sandbox's filesystem its status.
func explained(name string, err error) error {
	if err == nil || errors.As(err, new(refusal)) {
		return err
	}
	status, text := http.StatusConflict, errno.Text(err)
	switch errno.Of(err) {
	case errno.ENOENT:
		status = http.StatusNotFound
	case errno.EROFS, errno.EACCES, errno.EPERM:
		status = http.StatusForbidden
	case errno.ENAMETOOLONG:
		status = http.StatusRequestURITooLong
	case errno.ENOSPC, errno.EFBIG:
		status, text = http.StatusRequestEntityTooLarge, text+" (execution.max_disk_bytes)"
	case errno.EIO:
		status = http.StatusInternalServerError
	}
	return refusal{status, printable.Path(name) + ": " + text}
}

// inert keeps a browser from running what a script has written.
func inert(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
}

func getFile(w http.ResponseWriter, r *http.Request, space *workspace.Workspace) error {
	sent := false
	err := withFile(r, space, func(files *vfs.FS, name string) error {
		info, err := files.Stat(name)
		switch {
		case err != nil:
			return err
		case info.IsDir():
			return errno.EISDIR
		case !info.Mode().IsRegular():
			return errno.ENXIO
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		inert(w, "application/octet-stream")
		http.ServeContent(w, r, "", info.ModTime(), file)
		sent = true
		return file.Close()
	})
	if sent {
		return nil // it is too late to say anything else
	}
	return err
}

func putFile(w http.ResponseWriter, r *http.Request, space *workspace.Workspace) error {
	status := http.StatusCreated
	err := withFile(r, space, func(files *vfs.FS, name string) error {
		if files.Hidden(name) {
			return refusal{http.StatusForbidden, printable.Path(name) + " is a hidden path (hidden_paths)"}
		}
		used, quota := files.Usage()
		if r.ContentLength > quota-used {
			return errno.ENOSPC
		}
		mode := fs.FileMode(0o644)
		old, err := files.Stat(name)
		if err == nil {
			status, mode = http.StatusNoContent, old.Mode().Perm()
		}
		return replace(files, name, mode, r.Body)
	})
	if err == nil {
		w.WriteHeader(status)
	}
	return err
}

// replace writes elsewhere first, so that an upload that fails changes nothing.
func replace(files *vfs.FS, name string, mode fs.FileMode, content io.Reader) error {
	draft := "/tmp/.upload-" + rand.Text()
	defer func() { _ = files.Remove(draft) }() // it is gone if all went well
	if err := afero.WriteReader(files, draft, content); err != nil {
		return err
	}
	if err := errors.Join(files.Chmod(draft, mode), files.MkdirAll(path.Dir(name), 0o755)); err != nil {
		return err
	}
	return files.Rename(draft, name)
}

func deleteFile(w http.ResponseWriter, r *http.Request, space *workspace.Workspace) error {
	err := withFile(r, space, (*vfs.FS).Remove)
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func getChanges(w http.ResponseWriter, r *http.Request, space *workspace.Workspace) error {
	review, err := space.Sandbox.Review(r.Context())
	if err != nil {
		return err
	}
	// A dry run, since a patch that lacks a file must not come with status 200.
	if err := review.Patch.Write(io.Discard); err != nil {
		return refusal{http.StatusConflict, fmt.Sprintf("the patch would not be whole:\n%v", err)}
	}
	inert(w, "text/x-diff")
	if err := review.Patch.Write(w); err != nil {
		panic(http.ErrAbortHandler)
	}
	return nil
}
