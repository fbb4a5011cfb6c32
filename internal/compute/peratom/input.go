package peratom

import (
	"unsafe"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// input is a column that formulas read. Particle i has the element at stride × i + offset.
type input struct {
	host           func() func(i int) float64
	device         func() *gpuaccel.Buffer // nil if the host's values must be uploaded
	load           int32                   // an opcode; opCoord stands for either kind of real
	stride, offset int
}

// OnHost implements formula.Input.
func (in *input) OnHost() (values func(i int) float64, err error) {
	err = script.Catch(func() { values = in.host() })
	return values, err
}

// Field is component k of a field whose elements are E on the host.
func Field[E gpuaccel.Number, T any](f *atom.Field[T], k int) formula.Value {
	width := unsafe.Sizeof(*new(T)) / unsafe.Sizeof(*new(E))
	return stored[E](func() []byte { return raw.Bytes(f.Read()) }, f.Device, int(width), k)
}

func stored[E gpuaccel.Number](onHost func() []byte, onDevice func() *gpuaccel.Buffer, width, k int) formula.Value {
	var element E
	in := &input{load: opCoord, stride: width, offset: k, device: onDevice}
	switch any(element).(type) {
	case int32:
		in.load = opInt
	case int64:
		in.load = opInt64
	}
	in.host = func() func(int) float64 {
		values := raw.View[E](onHost())
		return func(i int) float64 { return float64(values[width*i+k]) }
	}
	return formula.Of(in)
}

// InGroup is 1 for the particles of a group, and 0 for the others.
func InGroup(s *system.System, group system.Group) formula.Value {
	if group == system.All {
		return formula.Value{Number: 1}
	}
	return formula.Of(&input{load: opBits, offset: int(group),
		device: s.Atoms.Groups.Device,
		host: func() func(int) float64 {
			groups := s.Atoms.Groups.Read()
			return func(i int) float64 { return formula.Truth(groups[i]&int32(group) != 0) }
		}})
}

// Where is a value for the chosen particles, and a constant for the others.
func Where(chosen, value formula.Value, otherwise float64) formula.Value {
	if !chosen.IsPerAtom() && chosen.Number != 0 {
		return value.ForAtoms()
	}
	return formula.Build("ternary(a, b, c)", chosen, value, otherwise).ForAtoms()
}

// Buffer is column k of a table of reals that a kernel has filled, with a row for each owned particle.
func Buffer[E any](s *system.System, table kernel.Buffer[float64, E], width, k int) formula.Value {
	in := &input{load: opCoord, stride: width, offset: k}
	in.device = func() *gpuaccel.Buffer { return table.Buffer }
	in.host = func() func(int) float64 {
		memory := &kernel.Memory{Device: s.Atoms.Device()}
		defer memory.Free()
		return NewMachine(s, memory).fetch(formula.Of(in))
	}
	return formula.Of(in)
}

// Components are the three columns of a Buffer of vectors.
func Components(s *system.System, table kernel.Coords) []formula.Value {
	return []formula.Value{Buffer(s, table, 3, 0), Buffer(s, table, 3, 1), Buffer(s, table, 3, 2)}
}

// Lookup is a short table, for formula.Value.At. The buffer must hold the values.
func Lookup(values []float64, buffer kernel.Coords) formula.Value {
	return formula.Of(&input{load: opCoord, stride: 1,
		device: func() *gpuaccel.Buffer { return buffer.Buffer },
		host:   func() func(int) float64 { return func(row int) float64 { return values[row] } }})
}

// Host is a column that only the host can find.
func Host(values func() func(i int) float64) formula.Value {
	return formula.Of(&input{load: opCoord, stride: 1, host: values})
}

// Either is a column that the host and the device each find in their own way.
func Either(host func() func(i int) float64, device *system.Source) formula.Value {
	return formula.Of(&input{load: opCoord, stride: 1, host: host, device: func() *gpuaccel.Buffer {
		return script.Must(device.Evaluate()).Buffer
	}})
}

// boxValue is one of the box's Shape, which may be changing on the device.
func boxValue(s *system.System, k int) formula.Value {
	return formula.Of(&input{load: opCoord, offset: k,
		device: func() *gpuaccel.Buffer { return s.DeviceBox().Buffer },
		host:   func() func(int) float64 { return formula.Value{Number: system.ShapeOf(&s.Box)[k]}.ForEach() }})
}

// edge is the component along an axis of one of the box's edges, from that axis on.
func edge(s *system.System, which, axis int) formula.Value {
	if which == axis {
		return formula.Build("a-b", boxValue(s, 3+axis), boxValue(s, axis))
	}
	return boxValue(s, 5+which+axis)
}

// Unwrapped is a coordinate with its images undone.
func Unwrapped(s *system.System, axis int) formula.Value {
	x := Field[float64](s.Atoms.X, axis)
	for which := axis; which == axis || which < 3 && s.Box.Triclinic; which++ {
		x = formula.Build("a+b*c", x, Field[int32](s.Atoms.Image, which), edge(s, which, axis))
	}
	return x
}

// Fractional is a coordinate in units of the box's edges.
func Fractional(s *system.System, axis int) formula.Value {
	x := formula.Build("a-b", Field[float64](s.Atoms.X, axis), boxValue(s, axis))
	for which := axis + 1; which < 3 && s.Box.Triclinic; which++ {
		x = formula.Build("a-b*c", x, Fractional(s, which), edge(s, which, axis))
	}
	return formula.Build("a*(1/b)", x, edge(s, axis, axis))
}

// Face is the box's lower or upper bound along an axis, for side 0 or 1.
func Face(s *system.System, axis, side int) formula.Value { return boxValue(s, 3*side+axis) }
