package command

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/spelling"
)

// unknownName is the refusal of a command, style or keyword that we lack.
type unknownName struct {
	error
	word, nearest string
	known         []string
}

// isTypo reports whether a word is so near to a known name that it was surely meant.
func isTypo(word string, known []string) bool {
	nearest, edits := spelling.Nearest(word, known)
	return nearest != "" && 4*edits <= len(word)
}

func unknown(word string, known []string, cause error) error {
	nearest, edits := spelling.Nearest(word, known)
	if _, notNumber := script.Float(word); nearest == "" || notNumber == nil {
		return cause
	} else if 2*edits >= max(len(word), len(nearest)) {
		return unknownName{cause, word, "", known}
	}
	return unknownName{fmt.Errorf("%w; the nearest known name is %s", cause, nearest), word, nearest, known}
}

// lacked returns nil unless a word is a name of LAMMPS, for the given command or for none.
func lacked(command, word string) error {
	kind, noun := strings.TrimSuffix(command, "_style"), "style"
	if command == "" {
		kind, noun = "command", "command"
	}
	kind = cmp.Or(map[string]string{"min": "minimize", "run": "integrate", "write_dump": "dump"}[kind], kind)
	if !spelling.InLAMMPS(kind, word) {
		return nil
	}
	advice := ""
	if strings.HasSuffix(word, "/long") {
		advice = ". There are no long-range solvers; the dsf styles come closest"
	}
	return unknownName{error: fmt.Errorf("unsupported %s %q: a LAMMPS %[1]s that lmp-go lacks%[3]s", noun, word, advice), word: word}
}

// asLacked replaces the refusal of a style that LAMMPS has.
func asLacked(command string, err error) error {
	found := regexp.MustCompile(`^unsupported [a-z ]*style "([^"]+)"|^"([^"]+)" is unsupported here`).FindStringSubmatch(err.Error())
	if found == nil {
		return err
	}
	return cmp.Or(lacked(command, found[1]+found[2]), err)
}

func unknownCommand(word string) error {
	if err := lacked("", word); err != nil {
		return err
	}
	return unknown(word, Names(), fmt.Errorf("unsupported command %.60q", word))
}

// withNearest adds a name from the manual to a refusal that a package without the list has made.
func withNearest(err error, help string) error {
	found := regexp.MustCompile(`unsupported ([a-z -]+) "([^"]+)"( in a formula|;)?`).FindStringSubmatch(err.Error())
	if found == nil || errors.As(err, new(unknownName)) || regexp.MustCompile(`extra argument|header|section`).MatchString(found[1]) {
		return err
	}
	if strings.Contains(found[3], "formula") {
		help = variableHelp() + helpOf("thermo_style")
	} else if strings.Contains(found[1], "per-atom") || strings.Contains(found[1], "value") {
		help += helpOf("dump")
	}
	var names []string
	for _, quoted := range regexp.MustCompile(`'[^']+'`).FindAllString(help, -1) {
		names = append(names, regexp.MustCompile(`\b[a-z][a-z0-9/]*\b`).FindAllString(quoted, -1)...)
	}
	return unknown(found[2], names, err)
}
