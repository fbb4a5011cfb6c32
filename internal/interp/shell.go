package interp

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/lmp-go/lmp-go/internal/lookup"
)

func shellCommand() lookup.Command {
	return lookup.Command{
		Syntax: "shell cd|mkdir|mv|rm|rmdir|putenv ARGS", Example: "mkdir frames", Run: shell,
		Help: `'cd FOLDER', 'mkdir FOLDER...', 'mv OLD NEW', 'rm [-f] FILE...', 'rmdir FOLDER...' and
'putenv NAME=VALUE...'. As in LAMMPS, a failure is a warning. No other program is ever run.`,
	}
}

func shell(a lookup.Args) {
	name, disk := a.Choice("cd", "mkdir", "mv", "rm", "rmdir", "putenv"), a.Disk
	quiet, words, target := name == "rm" && a.Accept("-f"), []string{a.Word()}, ""
	if name == "mv" {
		target = a.Word()
	} else if name != "cd" {
		words = append(words, a.Until()...)
	}
	a.End()
	act := map[string]func(string) error{
		"cd": disk.Chdir, "mkdir": disk.Mkdir, "rm": disk.Remove, "rmdir": disk.Rmdir,
		"mv": func(path string) error { return disk.Move(path, target) },
		"putenv": func(setting string) error {
			variable, value, _ := strings.Cut(setting, "=")
			return disk.Setenv(variable, value)
		},
	}[name]
	for _, word := range words {
		var err error
		if name == "cd" || name == "putenv" || a.Comm.Rank() == 0 {
			err = act(word)
		}
		if quiet && errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		if err := a.Comm.Agree(err); err != nil {
			a.Log.Warn("shell %s %s failed: %v", name, word, err)
		}
	}
}
