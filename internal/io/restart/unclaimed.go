package restart

import (
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// Unclaimed holds the fields of fixes and computes that a script has not defined again yet. They
// are in the store, a word at a time, so that they follow their particles meanwhile.
type Unclaimed struct {
	atoms *atom.Store
	held  []heldField
}

type heldField struct {
	Field
	words []*atom.Field[int32]
}

func (u *Unclaimed) hold(field Field, column []byte) {
	held := heldField{Field: field}
	for at := 0; at < field.size(); at += 4 {
		word := atom.Register(u.atoms, gpuaccel.Int32, atom.Owned, int32(0))
		copyRows(raw.Bytes(word.Edit()), 4, column[min(at, len(column)):], field.size(), 4, u.atoms.Len())
		held.words = append(held.words, word)
	}
	u.held = append(u.held, held)
}

// Hand gives their values to the fields that have been registered since.
func (u *Unclaimed) Hand() {
	u.held = slices.DeleteFunc(u.held, func(held heldField) bool {
		owner, found := findField(u.atoms, held.Name)
		if !found || fieldOf(owner) != held.Field {
			return false
		}
		column := owner.Edit()
		for k, word := range held.words {
			copyRows(column[min(4*k, len(column)):], held.size(), raw.Bytes(word.Read()), 4, 4, u.atoms.Len())
			word.Unregister()
		}
		return true
	})
}

// Drop frees the rest, and returns their names.
func (u *Unclaimed) Drop() (names []string) {
	for _, held := range u.held {
		for _, word := range held.words {
			word.Unregister()
		}
		names = append(names, held.Name)
	}
	u.held = nil
	return names
}
