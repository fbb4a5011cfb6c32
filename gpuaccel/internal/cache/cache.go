// Package cache keeps compiled GPU programs on disk. It only ever saves time: a damaged entry is
// compiled again, and a folder that cannot be written is passed over, each with a warning.
// With LMP_GO_STRICT_CACHE set, both are errors.
package cache

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Cache is one device's use of the folder.
type Cache struct{ warned bool }

// fault returns nil if the run may go on.
func (c *Cache) fault(cause error) error {
	if os.Getenv("LMP_GO_STRICT_CACHE") != "" {
		return cause
	}
	if !c.warned {
		fmt.Fprintf(os.Stderr, "WARNING: %v. Kernels are compiled again.\n", cause)
	}
	c.warned = true
	return nil
}

func (c *Cache) unwritable(cause error) error {
	return c.fault(fmt.Errorf("the kernel cache cannot be written; set LMP_GO_CACHE to a folder that can: %w", cause))
}

// Binary returns the entry for key, calling compile if there is none.
func (c *Cache) Binary(key []string, compile func() ([]byte, error)) ([]byte, error) {
	folder, err := directory()
	if err != nil {
		if err := c.unwritable(err); err != nil {
			return nil, err
		}
		return compile()
	}
	path := filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(key, "\x00")))))
	defer lock(path + ".lock")()
	if entry, err := os.ReadFile(path); err == nil {
		binary := entry[min(len(entry), sha256.Size):]
		if sum := sha256.Sum256(binary); bytes.HasPrefix(entry, sum[:]) {
			return binary, nil
		}
		if err := c.fault(fmt.Errorf("the kernel cache has a damaged entry, which may be deleted: %s", path)); err != nil {
			return nil, err
		}
	}
	binary, err := compile()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(binary)
	if err := store(path, append(sum[:], binary...)); err != nil {
		return binary, c.unwritable(err)
	}
	return binary, nil
}

// lock makes ranks that start together compile once. PoCL can also fail if they do it at the same time.
func lock(path string) (unlock func()) {
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	return func() { _ = file.Close() }
}

func directory() (string, error) {
	if folder := os.Getenv("LMP_GO_CACHE"); folder != "" {
		return folder, nil
	}
	folder, err := os.UserCacheDir()
	return filepath.Join(folder, "lmp-go"), err
}

// store renames the entry into place, so ranks that start together never read half of one.
func store(path string, entry []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), "partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(entry)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
