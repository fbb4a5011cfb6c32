package files

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// Rehearsal is the disk as it would be if what is written were not kept in memory.
type Rehearsal struct {
	lock    sync.Mutex
	folder  string            // the working one, which may not exist
	changed map[string]string // by absolute path: where the contents are, or one of the marks
}

const (
	removedMark = "removed"
	folderMark  = "folder"
)

// Rehearse starts from the disk as it is.
func Rehearse() (*Rehearsal, error) {
	folder, err := os.Getwd()
	return &Rehearsal{folder: folder, changed: map[string]string{}}, err
}

// OpenFile is os.OpenFile, which a Rehearsal takes over.
func (d Disk) OpenFile(path string, flags int) (*os.File, error) {
	var err error
	if r := d.Rehearsal; r != nil && flags == os.O_RDONLY {
		path, err = r.contents(path)
	} else if r != nil {
		path, err = r.standIn(path, flags&os.O_APPEND != 0)
	}
	if err != nil {
		return nil, err
	}
	return os.OpenFile(path, flags, 0o666)
}

// Names lists a folder.
func (d Disk) Names(folder string) (names []string, err error) {
	if r := d.Rehearsal; r != nil {
		return r.names(r.Absolute(folder)), nil
	}
	return namesOnDisk(folder)
}

func namesOnDisk(folder string) (names []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

func (r *Rehearsal) names(folder string) []string {
	names, _ := namesOnDisk(folder) // it may only be rehearsed
	r.lock.Lock()
	defer r.lock.Unlock()
	for path := range maps.Keys(r.changed) {
		if filepath.Dir(path) == folder {
			names = append(names, filepath.Base(path))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return r.changed[filepath.Join(folder, name)] == removedMark })
}

// Absolute starts from the rehearsed working folder.
func (r *Rehearsal) Absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.folder, path)
}

func (r *Rehearsal) state(path string) string {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.changed[r.Absolute(path)]
}

func (r *Rehearsal) change(path, state string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.changed[r.Absolute(path)] = state
}

func (r *Rehearsal) contents(path string) (string, error) {
	state := r.state(path)
	if _, err := os.Stat(r.Absolute(path)); state == removedMark || state == "" && errors.Is(err, fs.ErrNotExist) {
		return "", &fs.PathError{Op: "open", Path: path, Err: unix.ENOENT}
	} else if state == folderMark {
		return "", &fs.PathError{Op: "read", Path: path, Err: unix.EISDIR}
	} else if state == "" {
		return r.Absolute(path), nil
	}
	return state, nil
}

func (r *Rehearsal) isFolder(path string) bool {
	info, err := os.Stat(r.Absolute(path))
	return r.state(path) == folderMark || r.state(path) == "" && err == nil && info.IsDir()
}

// Writable fails if a file could not be written.
func (r *Rehearsal) Writable(path string) (err error) {
	switch folder := filepath.Dir(r.Absolute(path)); {
	case r.isFolder(path):
		err = unix.EISDIR
	case !r.isFolder(folder):
		err = unix.ENOENT
	case r.state(folder) != folderMark:
		if err = unix.Access(r.Absolute(path), unix.W_OK); errors.Is(err, fs.ErrNotExist) {
			err = unix.Access(folder, unix.W_OK)
		}
	}
	if err != nil {
		return &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return nil
}

// standIn returns the name of a file in memory, to be written in place of the given one.
func (r *Rehearsal) standIn(path string, appending bool) (string, error) {
	if err := r.Writable(path); err != nil {
		return "", err
	}
	old, missing := r.contents(path)
	if missing == nil && filepath.Dir(old) == "/proc/self/fd" && r.state(path) != "" {
		return old, nil
	}
	descriptor, err := unix.MemfdCreate("rehearsal", unix.MFD_CLOEXEC)
	if err != nil {
		return "", fmt.Errorf("keeping %s in memory: %w", path, err)
	}
	name := fmt.Sprint("/proc/self/fd/", descriptor)
	r.change(path, name)
	const longestKept = 1 << 24 // enough for a script, and not a trajectory
	if info, err := os.Stat(old); appending && err == nil && info.Mode().IsRegular() && info.Size() <= longestKept {
		text, err := os.ReadFile(old)
		return name, errors.Join(err, os.WriteFile(name, text, 0))
	}
	return name, nil
}

// Chdir also moves the process, if the folder exists.
func (r *Rehearsal) Chdir(path string) error {
	if !r.isFolder(path) {
		return unix.ENOENT
	}
	r.folder = r.Absolute(path)
	_ = os.Chdir(r.folder)
	return nil
}

// Mkdir makes the parents too.
func (r *Rehearsal) Mkdir(path string) error {
	if r.isFolder(path) {
		return nil
	}
	err := r.Mkdir(filepath.Dir(r.Absolute(path)))
	if err == nil {
		err = r.Writable(path)
	}
	if err == nil {
		r.change(path, folderMark)
	}
	return err
}

// Remove takes a file or a folder.
func (r *Rehearsal) Remove(path string) error {
	if !r.isFolder(path) || len(r.names(r.Absolute(path))) == 0 {
		r.change(path, removedMark)
	}
	return nil
}

// Move is mv.
func (r *Rehearsal) Move(from, to string) error {
	if r.isFolder(to) {
		to = filepath.Join(to, filepath.Base(from))
	}
	state, err := r.contents(from)
	if r.isFolder(from) {
		r.change(to, folderMark)
		for _, name := range r.names(r.Absolute(from)) {
			_ = r.Move(filepath.Join(from, name), filepath.Join(to, name)) // a name may be listed twice
		}
		state, err = folderMark, nil
	}
	if err == nil {
		r.change(from, removedMark)
		r.change(to, state)
	}
	return err
}
