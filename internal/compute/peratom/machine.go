// Package peratom has per-atom values: the particles' attributes, and formulas of them, which one kernel interprets
// and sums. Whatever evaluates a formula is collective.
package peratom

import (
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

const (
	slotCount       = 16
	mostInOneLaunch = 1 << 30 // indices
)

// Machine evaluates formulas for the particles of its System. Each use overwrites the last one's result.
type Machine struct {
	System *system.System
	Recurs bool // it gets the same formula on every step, so a GPU should compile that

	measures         bool // it is a pass of a Program, which sums over the particles or follows such a pass
	memory           *kernel.Memory
	kernels          kernels
	code             kernel.Ints
	constants, table kernel.Coords
	tallies          kernel.Int64s
	uploads          []kernel.Coords
	loaded           program // on the device
	precision        gpuaccel.Precision
}

// program is the code of several formulas, one after another.
type program struct {
	code      []int32
	constants []float64
	ends      []int
	slots     [][]*gpuaccel.Buffer // for each formula

	sharesSlots bool
}

func (m *Machine) device() *gpuaccel.Device { return m.System.Atoms.Device() }

// NewMachine takes its buffers from a memory.
func NewMachine(s *system.System, m *kernel.Memory) *Machine {
	return &Machine{System: s, memory: m, code: m.Ints(), constants: m.Coords(), table: m.Coords(), tallies: m.Int64s()}
}

// Table queues the formulas, and returns their values as Coords, one column after another. With
// the same formulas as last time, and inputs that are on the device, nothing is uploaded.
func (m *Machine) Table(values ...formula.Value) kernel.Coords {
	m.load(values)
	m.table.Reserve(len(values) * m.System.Atoms.Len())
	together := 1
	if m.loaded.sharesSlots {
		together = len(values)
	}
	for k := 0; k < len(values); k += together {
		m.launch(k, together, m.table, k, kernel.Status{})
	}
	return m.table
}

// launch evaluates count formulas from the given one on. It heeds a halt if it has a status.
func (m *Machine) launch(formula, count int, table kernel.Coords, column int, at kernel.Status) {
	p, rows := &m.loaded, m.System.Atoms.Len()
	var slots [slotCount / 4][4]kernel.Ints
	for k, buffer := range p.slots[formula] {
		slots[k/4][k%4].Buffer = buffer
	}
	m.kernels.interpret(count*rows, m.code, m.constants, len(p.code)+formula, slots[0], slots[1], slots[2], slots[3],
		table, rows, column, at)
}

func (m *Machine) load(values []formula.Value) {
	buffers := m.resolve(values)
	var p program
	for _, value := range values {
		p.add(value.ForAtoms().Code, buffers, m.device().Precision().Size(gpuaccel.Coord))
	}
	if len(values) > 1 && len(values)*m.System.Atoms.Len() <= mostInOneLaunch {
		p.shareSlots()
	}
	m.use(p)
}

// use uploads what has changed.
func (m *Machine) use(p program) {
	d := m.device()
	if m.kernels.module == nil || !slices.Equal(p.code, m.loaded.code) { // many machines only ever work on the host
		code := append(slices.Clone(p.code), 0)
		for _, end := range p.ends {
			code = append(code, int32(end))
		}
		m.code.Set(code)
		m.kernels = m.kernelsFor(p)
	}
	if !slices.Equal(p.constants, m.loaded.constants) || m.precision != d.Precision() {
		m.constants.Set(p.constants)
	}
	m.loaded, m.precision = p, d.Precision()
}

// resolve finds the buffer of every input. That may use the machine, so uploads come last.
func (m *Machine) resolve(values []formula.Value) map[formula.Input]*gpuaccel.Buffer {
	buffers, columns := map[formula.Input]*gpuaccel.Buffer{}, [][]float64{}
	var hosted []formula.Input
	for _, value := range values {
		for _, step := range value.Code {
			in, ok := step.Input.(*input)
			if _, known := buffers[in]; known || !ok {
				continue
			}
			buffers[in] = nil
			if in.device != nil {
				buffers[in] = in.device()
			} else {
				hosted, columns = append(hosted, in), append(columns, make([]float64, m.System.Atoms.Len()))
				fill(columns[len(columns)-1], formula.Of(in))
			}
		}
	}
	for k, in := range hosted {
		if k == len(m.uploads) {
			m.uploads = append(m.uploads, m.memory.Coords())
		}
		buffers[in] = m.uploads[k].Buffer
		m.uploads[k].Set(columns[k])
	}
	return buffers
}

// fill evaluates a formula on the host.
func fill(column []float64, value formula.Value) {
	bound := script.Must(value.ForAtoms().Bind())
	for i := range column {
		column[i] = bound.PerAtom(i)
	}
}

func (p *program) add(code []formula.Instruction, buffers map[formula.Input]*gpuaccel.Buffer, coordSize int) {
	var slots []*gpuaccel.Buffer
	depth := 0
	for _, step := range code {
		switch step.Op {
		case formula.Constant:
			p.code = append(p.code, opConstant, 0, 0, int32(len(p.constants)))
			p.constants = append(p.constants, step.Number)
			depth++
		case formula.Load, formula.LoadAt:
			in, buffer := step.Input.(*input), buffers[step.Input]
			if !slices.Contains(slots, buffer) {
				slots = append(slots, buffer)
			}
			op := in.load
			depth++
			if step.Op == formula.LoadAt {
				op, depth = opCoordAt, depth-1
			} else if op == opCoord && buffer != nil && buffer.ElementSize() != coordSize {
				op = opPfloat
			}
			p.code = append(p.code, op, int32(slices.Index(slots, buffer)), int32(in.stride), int32(in.offset))
		default:
			p.code = append(p.code, int32(opNegate+step.Op), 0, 0, 0)
			depth -= formula.Operations()[step.Op].Operands - 1
		}
		if depth > stackDepth || len(slots) > slotCount {
			script.Refuse("a per-atom formula may read at most %d different arrays, and be nested at most %d deep",
				slotCount, stackDepth)
		}
	}
	p.ends, p.slots = append(p.ends, len(p.code)/4), append(p.slots, slots)
}

// shareSlots gives all formulas the same, if there are enough, so that one launch can evaluate them side by side.
func (p *program) shareSlots() {
	var shared []*gpuaccel.Buffer
	for _, buffer := range slices.Concat(p.slots...) {
		if !slices.Contains(shared, buffer) {
			shared = append(shared, buffer)
		}
	}
	if p.sharesSlots = len(shared) <= slotCount; !p.sharesSlots {
		return
	}
	first := 0
	for k, end := range p.ends {
		for in := range slices.Chunk(p.code[4*first:4*end], 4) {
			if in[0] >= opCoord && in[0] <= opCoordAt {
				in[1] = int32(slices.Index(shared, p.slots[k][in[1]]))
			}
		}
		p.slots[k], first = shared, end
	}
}

// fetch evaluates a formula on the device, for the host.
func (m *Machine) fetch(value formula.Value) func(i int) float64 {
	column := script.Must(m.Table(value).Read(m.System.Atoms.Len()))
	return func(i int) float64 { return column[i] }
}

// Fetch evaluates a formula for the host: by a kernel during a run, and otherwise in float64.
func (m *Machine) Fetch(value formula.Value) func(i int) float64 {
	if m.System.Clock.Run.Active {
		return m.fetch(value)
	}
	return script.Must(value.ForAtoms().Bind()).PerAtom
}

// Sums adds each formula over the chosen particles of all ranks.
func (m *Machine) Sums(chosen formula.Value, values ...formula.Value) []float64 {
	sums := m.reduce(chosen, values, 0, func(a, b float64) float64 { return a + b }, m.device().Sum)
	m.System.Comm.Sum(sums)
	return sums
}

// Maxima finds the largest value of each formula among the chosen particles, or least if that is more.
func (m *Machine) Maxima(chosen formula.Value, least float64, values ...formula.Value) []float64 {
	maxima := m.reduce(chosen, values, least, math.Max, m.device().Max)
	m.System.Comm.Max(maxima)
	return maxima
}

// reduce works on the host between runs, where set-up commands need float64.
func (m *Machine) reduce(chosen formula.Value, values []formula.Value, start float64,
	combine func(a, b float64) float64, onDevice func(gpuaccel.Columns) ([]float64, error)) []float64 {
	results, rows := slices.Repeat([]float64{start}, len(values)), m.System.Atoms.Len()
	values = masked(chosen, values, start)
	if !m.System.Clock.Run.Active {
		column := make([]float64, rows)
		for k, value := range values {
			fill(column, value)
			for _, term := range column {
				results[k] = combine(results[k], term)
			}
		}
		return results
	}
	for k, value := range script.Must(onDevice(m.columns(values))) {
		results[k] = combine(start, value)
	}
	return results
}
