package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	removedMark = "removed"
	folderMark  = "folder"
)

// Rehearse makes the disk only pretend to change, from now on.
func (d *Disk) Rehearse() { d.rehearsal = &sync.Map{} }

// amend gives a folder's names as the rehearsal has left them.
func (d *Disk) amend(folder string, names []string) []string {
	for path := range d.rehearsal.Range {
		if filepath.Dir(path.(string)) == d.Absolute(folder) {
			names = append(names, filepath.Base(path.(string)))
		}
	}
	removed := func(name string) bool { return d.state(filepath.Join(folder, name)) == removedMark }
	return slices.DeleteFunc(names, removed)
}

func (d *Disk) state(name string) string {
	if d.rehearsal == nil {
		return ""
	}
	found, _ := d.rehearsal.Load(d.Absolute(name))
	state, _ := found.(string)
	return state
}

func (d *Disk) change(name, state string) { d.rehearsal.Store(d.Absolute(name), state) }

func (d *Disk) contents(name string) (string, error) {
	state := d.state(name)
	_, err := os.Stat(d.Absolute(name))
	switch {
	case state == removedMark || state == "" && errors.Is(err, fs.ErrNotExist):
		return "", &fs.PathError{Op: "open", Path: name, Err: unix.ENOENT}
	case state == folderMark:
		return "", &fs.PathError{Op: "read", Path: name, Err: unix.EISDIR}
	case state == "":
		return d.Absolute(name), nil
	}
	return state, nil
}

// Writable fails if a file could not be written.
func (d *Disk) Writable(name string) (err error) {
	switch folder := filepath.Dir(d.Absolute(name)); {
	case d.isFolder(name):
		err = unix.EISDIR
	case !d.isFolder(folder):
		err = unix.ENOENT
	case d.state(folder) != folderMark:
		err = unix.Access(d.Absolute(name), unix.W_OK)
		if errors.Is(err, fs.ErrNotExist) {
			err = unix.Access(folder, unix.W_OK)
		}
	}
	if err != nil {
		return &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return nil
}

// standIn returns the path of a file in memory, to be written in place of the given one.
func (d *Disk) standIn(name string, appending bool) (string, error) {
	if err := d.Writable(name); err != nil {
		return "", err
	}
	old, missing := d.contents(name)
	if missing == nil && filepath.Dir(old) == "/proc/self/fd" && d.state(name) != "" {
		return old, nil
	}
	descriptor, err := unix.MemfdCreate("rehearsal", unix.MFD_CLOEXEC)
	if err != nil {
		return "", fmt.Errorf("keeping %s in memory: %w", name, err)
	}
	path := fmt.Sprint("/proc/self/fd/", descriptor)
	d.change(name, path)
	const longestKept = 1 << 24 // enough for a script, and not a trajectory
	info, err := os.Stat(old)
	if appending && err == nil && info.Mode().IsRegular() && info.Size() <= longestKept {
		text, err := os.ReadFile(old)
		return path, errors.Join(err, os.WriteFile(path, text, 0))
	}
	return path, nil
}

func (d *Disk) rehearseMkdir(name string) error {
	if d.isFolder(name) {
		return nil
	}
	err := errors.Join(d.Mkdir(filepath.Dir(d.Absolute(name))), d.Writable(name))
	if err == nil {
		d.change(name, folderMark)
	}
	return err
}

func (d *Disk) rehearseMove(from, to string) error {
	state, err := d.contents(from)
	if d.isFolder(from) {
		d.change(to, folderMark)
		names, _ := d.Names(from)
		for _, name := range names {
			_ = d.Move(filepath.Join(from, name), filepath.Join(to, name)) // a name may be listed twice
		}
		state, err = folderMark, nil
	}
	if err == nil {
		d.change(from, removedMark)
		d.change(to, state)
	}
	return err
}
