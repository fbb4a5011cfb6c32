package script

import (
	"errors"
	"fmt"

	"github.com/lmp-go/lmp-go/internal/script/spelling"
)

// refusal unwinds a command, so that it can read its arguments in straight lines. Catch turns it into an error.
type refusal struct{ error }

// Refuse ends the present command with an error.
func Refuse(format string, values ...any) { Check(fmt.Errorf(format, values...)) }

// Check refuses with an error, unless that is nil.
func Check(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

// Must is Check for a call that also gives a value.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Catch returns an action's refusal.
func Catch(action func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.error
		default:
			panic(r)
		}
	}()
	action()
	return nil
}

// Unsupported is a name that lmp-go lacks.
type Unsupported struct {
	What    string // as the message has it, such as style or thermo keyword
	Word    string
	Known   []string
	Catalog string // the kind of names among which LAMMPS may have it, such as fix or command
	Role    Role
	Advice  string
}

// Role says how much of a command goes with a name.
type Role int

// The roles.
const (
	Essential Role = iota // the rest makes no sense without it
	InList                // it stands alone
	Keyword               // its values follow
)

// InLAMMPS reports whether the name is right, and only missing here.
func (e *Unsupported) InLAMMPS() bool { return spelling.InLAMMPS(e.Catalog, e.Word) }

func (e *Unsupported) Error() string {
	text := fmt.Sprintf("unsupported %s %.60q", e.What, e.Word)
	nearest, edits := spelling.Nearest(e.Word, e.Known)
	_, notNumber := Float(e.Word)
	switch {
	case e.InLAMMPS() && e.Catalog == "command":
		text += ": a LAMMPS command that lmp-go lacks"
	case e.InLAMMPS():
		text += ": a LAMMPS style that lmp-go lacks"
	case notNumber != nil && nearest != "" && 2*edits < max(len(e.Word), len(nearest)):
		return text + "; the nearest known name is " + nearest
	}
	if e.Advice != "" {
		text += ". " + e.Advice
	}
	return text
}

// Undefined is an ID that the script has not defined.
type Undefined struct{ Kind, ID string }

func (e *Undefined) Error() string {
	if e.Kind == "variable" {
		return fmt.Sprintf("variable %q is not defined", e.ID)
	}
	return fmt.Sprintf("there is no %s %q", e.Kind, e.ID)
}

// Malformed is an argument that no state of the system could make right, such as a negative time.
type Malformed struct {
	error
	Word string // empty if it is missing
}

// FromState marks an error that the particles' positions and velocities cause, and not the script's words.
type FromState struct{ Cause error }

func (e FromState) Error() string { return e.Cause.Error() }
func (e FromState) Unwrap() error { return e.Cause }

// Is reports whether an error wraps one of type T.
func Is[T error](err error) bool {
	_, found := errors.AsType[T](err)
	return found
}
