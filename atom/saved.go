package atom

import (
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// SaveAs makes restart files hold the field, under a name that must never change.
func (f *Field[T]) SaveAs(name string) *Field[T] {
	f.name = name
	return f
}

// Saved is a field as a restart file sees it. On the host an Int32 has four bytes, and any other element eight.
type Saved struct {
	Name       string
	Element    gpuaccel.Element
	Width      int
	Read, Edit func() []byte
	Resize     func(width int) // nil unless the field is a list
	Device     func() *gpuaccel.Buffer
}

func (f *Field[T]) saved() Saved {
	saved := Saved{Name: f.name, Element: f.element, Width: f.width, Device: f.Device,
		Read: func() []byte { return raw.Bytes(f.Read()) }, Edit: func() []byte { return raw.Bytes(f.Edit()) }}
	if f.isList {
		saved.Resize = f.Resize
	}
	return saved
}

// Saved lists the fields that have names.
func (s *Store) Saved() (fields []Saved) {
	for _, f := range s.fields {
		fields = append(fields, f.saved())
	}
	return slices.DeleteFunc(fields, func(f Saved) bool { return f.Name == "" })
}
