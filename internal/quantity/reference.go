package quantity

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/script"
)

// reference is c_ID, f_ID or v_name, with up to two indices in brackets.
type reference struct {
	kind    byte
	id      string
	indices []string
}

func parseReference(word string) (ref reference, ok bool) {
	if len(word) < 3 || word[1] != '_' || !strings.ContainsAny(word[:1], "cfv") {
		return ref, false
	}
	parts := strings.Split(word[2:], "[")
	ref = reference{kind: word[0], id: parts[0]}
	for _, part := range parts[1:] {
		index, closed := strings.CutSuffix(part, "]")
		if ref.indices = append(ref.indices, index); !closed || index == "" || strings.Trim(index, "0123456789*") != "" {
			return ref, false
		}
	}
	if slices.Equal(ref.indices, []string{"0"}) && ref.kind != 'v' {
		ref.indices = nil
	}
	return ref, len(ref.indices) <= 2 && ref.id != "" &&
		!strings.ContainsFunc(ref.id, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// IsReference reports whether a word names a compute, a fix or a variable.
func IsReference(word string) bool {
	_, ok := parseReference(word)
	return ok
}

func (r reference) String() string {
	word := fmt.Sprintf("%c_%s", r.kind, r.id)
	for _, index := range r.indices {
		word += "[" + index + "]"
	}
	return word
}

// index reads the first, which must lie within 1 to most, and counts it from zero.
func (r reference) index(most int) (int, error) {
	k, err := script.Int(r.indices[0])
	if err == nil && (k < 1 || k > int64(most)) {
		err = fmt.Errorf("%s: %d is not within 1 to %d", r, k, most)
	}
	return int(k - 1), err
}

// Find returns a compute that has the interface T, described as kind, and is ready for use.
func Find[T any](s *Scope, id, kind string) (T, error) {
	return find[T](s, reference{kind: 'c', id: id}, compute.Kind(kind))
}

func (s *Scope) source(ref reference) (noun string, c compute.Compute) {
	switch ref.kind {
	case 'f':
		return "fix", s.Fixes(ref.id)
	case 'c':
		return "compute", s.Computes[ref.id]
	}
	return "variable", nil
}

func (s *Scope) gives(ref reference, kind compute.Kind) bool {
	_, c := s.source(ref)
	return compute.Gives(c, kind)
}

func find[T any](s *Scope, ref reference, kind compute.Kind) (found T, err error) {
	noun, c := s.source(ref)
	found, ok := c.(T)
	if selective, chooses := c.(compute.Selective); chooses && ok && slices.Contains(valueKinds(), kind) {
		ok = selective.Gives(kind)
	}
	if c == nil {
		return found, fmt.Errorf("there is no %s %q", noun, ref.id)
	} else if !ok {
		return found, fmt.Errorf("%s %s does not give %s", noun, ref.id, kind)
	}
	if !s.Clock.Run.Active {
		err = c.Prepare()
	}
	return found, err
}

func valueKinds() []compute.Kind {
	return []compute.Kind{compute.AScalar, compute.AVector, compute.AnArray, compute.PerAtomValues}
}

// Temperature finds a compute that gives one.
func (s *Scope) Temperature(id string) (*compute.Temperature, error) {
	return Find[*compute.Temperature](s, id, "a temperature")
}

// IsPerAtom reports whether a word is an attribute, an atom-style variable or a compute or fix with per-atom values.
func (s *Scope) IsPerAtom(word string) bool {
	ref, ok := parseReference(word)
	return !ok || s.gives(ref, compute.PerAtomValues) || ref.kind == 'v' && s.Variables.Style(ref.id) == "atom"
}

// IsGlobal reports whether a word is a compute or fix with global values, or a variable that is not atom-style.
func (s *Scope) IsGlobal(word string) bool {
	ref, ok := parseReference(word)
	return ok && (ref.kind == 'v' && s.Variables.Style(ref.id) != "atom" ||
		s.gives(ref, compute.AScalar) || s.gives(ref, compute.AVector) || s.gives(ref, compute.AnArray))
}

// CheckPeriod fails if a word names a fix that does not have values on every multiple of the given step.
func (s *Scope) CheckPeriod(word string, step int64) error {
	ref, _ := parseReference(word)
	return s.checkPeriod(ref, step)
}

func (s *Scope) checkPeriod(ref reference, step int64) error {
	_, c := s.source(ref)
	if f, ok := c.(compute.Periodic); ok && step%f.Period() != 0 {
		return fmt.Errorf("fix %s is not computed at a compatible time: it has values every %d steps", ref.id, f.Period())
	}
	return nil
}

// checkCurrent lets the last values of a fix be used between runs.
func (s *Scope) checkCurrent(ref reference) error {
	if !s.Clock.Run.Active {
		return nil
	}
	return s.checkPeriod(ref, s.Clock.Step)
}

// Expand replaces each c_ID[*], or other range, by the references that it stands for.
func (s *Scope) Expand(words []string) (expanded []string, err error) {
	return s.ExpandOver(words, compute.AVector, compute.PerAtomValues)
}

// ExpandOver is Expand for the first of the given kinds that each compute has: the elements of a
// vector, or the columns of the others.
func (s *Scope) ExpandOver(words []string, kinds ...compute.Kind) (expanded []string, err error) {
	for _, word := range words {
		ref, ok := parseReference(word)
		if !ok || len(ref.indices) != 1 || !strings.Contains(ref.indices[0], "*") {
			expanded = append(expanded, word)
			continue
		}
		length, err := s.width(ref, kinds)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", word, err)
		}
		first, last, err := script.Range(ref.indices[0], int64(length))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", word, err)
		}
		for k := first; k <= last; k++ {
			expanded = append(expanded, fmt.Sprintf("%c_%s[%d]", ref.kind, ref.id, k))
		}
	}
	return expanded, nil
}

func (s *Scope) width(ref reference, kinds []compute.Kind) (int, error) {
	noun, c := s.source(ref)
	if ref.kind == 'v' && kinds[0] == compute.AVector && s.Variables.Style(ref.id) == "vector" {
		value, err := s.Variables.Value(ref.id)
		return len(value.Vector), err
	}
	for _, kind := range kinds {
		switch {
		case !compute.Gives(c, kind):
		case kind == compute.AVector:
			return c.(compute.Vector).VectorLen(), nil
		case kind == compute.AnArray:
			_, columns := c.(compute.Array).ArraySize()
			return columns, nil
		default:
			return c.(columned).Columns(), nil
		}
	}
	return 0, fmt.Errorf("there is no %s %q that gives %s", noun, ref.id, kinds[0])
}
