package command

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

func shellCommands() []command {
	return []command{
		{"shell cd|mkdir|mv|rm|rmdir|putenv ARGS", anyTime, shell, `'cd FOLDER', 'mkdir FOLDER...', 'mv OLD NEW', 'rm [-f] FILE...', 'rmdir FOLDER...' and 'putenv NAME=VALUE...'.
As in LAMMPS, a failure is a warning. No other program is ever run.`},
	}
}

func shell(s *Session, a *args) {
	name := a.choice("cd", "mkdir", "mv", "rm", "rmdir", "putenv")
	act, everyRank := syscall.Rmdir, name == "cd" || name == "putenv"
	quiet, words := name == "rm" && a.accept("-f"), []string{a.word()}
	var target string
	switch name {
	case "cd":
		act = os.Chdir
	case "mv":
		target = a.word()
		act = func(path string) error {
			if info, err := os.Stat(target); err == nil && info.IsDir() {
				target = filepath.Join(target, filepath.Base(path))
			}
			return os.Rename(path, target)
		}
	case "mkdir":
		act = func(path string) error { return os.MkdirAll(path, 0o777) }
	case "rm":
		act = syscall.Unlink
	case "putenv":
		act = func(setting string) error {
			variable, value, _ := strings.Cut(setting, "=")
			return os.Setenv(variable, value)
		}
	}
	if disk := s.options.Disk.Rehearsal; disk != nil && name != "putenv" {
		act = map[string]func(string) error{"cd": disk.Chdir, "mkdir": disk.Mkdir, "rm": disk.Remove, "rmdir": disk.Remove,
			"mv": func(path string) error { return disk.Move(path, target) }}[name]
	}
	if name != "cd" && name != "mv" {
		words = append(words, a.until()...)
	}
	a.end()
	for _, word := range words {
		var err error
		if everyRank || s.comm.Rank() == 0 {
			err = act(word)
		}
		if quiet && errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		if err := s.comm.Agree(err); err != nil {
			s.log.Warn("shell %s %s failed: %v", name, word, err)
		}
	}
}
