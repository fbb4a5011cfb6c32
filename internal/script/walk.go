package script

import (
	"fmt"
	"io"
	"strings"

	"github.com/lmp-go/lmp-go/internal/io/files"
)

// Walk is Run for a caller that goes on after errors. It hands each statement to visit, which calls
// Command, and stops if that returns false.
func (in *Interpreter) Walk(name string, input io.Reader, visit func(file string, line int, text string) bool) error {
	outer := in.current
	defer func() { in.current = outer }()
	for in.current = (&source{name: name, input: files.NewLines(input)}); ; {
		name, line := in.current.name, in.current.next+1
		text, ok, err := in.current.statement()
		if ok && err == nil && visit(name, line, text) {
			continue
		}
		if !ok && err == nil && in.label != "" {
			line, err = line-1, fmt.Errorf("the script ends without the label %q", in.label)
			in.Recover()
		}
		if err != nil {
			return &Error{File: name, Line: line, Err: err}
		}
		return nil
	}
}

// Recover stops seeking a label that an error has left unfound, so that commands run again.
func (in *Interpreter) Recover() { in.label = "" }

// SkipsJump reports whether a variable has run out, so that the next Jump does nothing.
func (in *Interpreter) SkipsJump() bool { return in.skipJump }

// Words splits a command as it stands, with no substitution. It returns none if a quote is wrong.
func Words(text string) []string {
	bare, _ := stripComment(text)
	words, _ := split(strings.TrimSpace(bare))
	return words
}
