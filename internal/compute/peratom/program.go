package peratom

import (
	"cmp"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

// Program evaluates deferred and per-atom formulas on each step, with no wait and no copy. Its passes alternate: one
// thread finds all the numbers that it can, and then a kernel adds up the per-atom terms that need those.
type Program struct {
	system *system.System
	memory *kernel.Memory

	queued   []*Queued
	passes   []*pass // the first few are in use, in order
	used     int
	numbers  *pass           // the last, or nil
	columns  []formula.Value // the per-atom formulas
	machines []*Machine      // one for each

	buffers map[formula.Input]*gpuaccel.Buffer // while it loads
}

// pass is one launch of whole.h. Its machine holds the code.
type pass struct {
	*Machine
	instructions []formula.Instruction
	slots        []*input
	adds         bool
	sums         *kernel.Sums
	results      kernel.Coords
}

// code is a formula's.
type code = []formula.Instruction

// NewProgram takes its buffers from a memory.
func NewProgram(s *system.System, m *kernel.Memory) *Program { return &Program{system: s, memory: m} }

// Load takes deferred numbers, and per-atom values. It refuses those that kernels cannot evaluate.
func (p *Program) Load(numbers, columns []formula.Value) {
	p.queued, p.used, p.numbers, p.columns = nil, 0, nil, slices.Clone(columns)
	p.buffers = map[formula.Input]*gpuaccel.Buffer{}
	var first, perAtom []code
	for _, number := range numbers {
		first = append(first, number.Code)
	}
	for _, column := range columns {
		perAtom = append(perAtom, column.Code)
	}
	p.numbers = p.hoist(first, perAtom)
	for k := range columns {
		p.columns[k].Code = perAtom[k]
		if k == len(p.machines) {
			p.machines = append(p.machines, NewMachine(p.system, p.memory))
			p.machines[k].Recurs = true
		}
	}
}

// hoist adds a pass for some numbers and for those within per-atom formulas, which it changes to read them.
func (p *Program) hoist(numbers, perAtom []code) *pass {
	numbers = p.gather(numbers, perAtom, formula.Shared)
	if numbers == nil {
		return nil
	}
	if p.memory.Device.Precision() == gpuaccel.Single {
		script.Refuse("a number needs double precision")
	}
	found, numbers := numbers, slices.Clone(numbers)
	p.sumWithin(numbers)
	last := p.add(numbers, false)
	p.replace(perAtom, formula.Shared, found, func(k int) *input { return elementOf(&last.results, k) })
	return last
}

// sumWithin adds passes for the sums within some numbers, which it changes to read them.
func (p *Program) sumWithin(numbers []code) {
	found := p.gather(nil, numbers, formula.Summed)
	terms := slices.Clone(found)
	p.hoist(nil, terms)
	var totals []kernel.Coords
	for some := range slices.Chunk(terms, mostSums) {
		totals = append(totals, p.add(some, true).sums.Own())
	}
	p.replace(numbers, formula.Summed, found, func(k int) *input { return elementOf(&totals[k/mostSums], k%mostSums) })
}

func elementOf(buffer *kernel.Coords, k int) *input {
	return &input{load: opCoord, offset: k, device: func() *gpuaccel.Buffer { return buffer.Buffer }}
}

// gather appends the inner code of one kind of instruction, unless it is there already.
func (p *Program) gather(found, within []code, op int) []code {
	for _, in := range slices.Concat(within...) {
		if in.Op == op && p.index(found, in.Inner) < 0 {
			found = append(found, in.Inner)
		}
	}
	return found
}

// replace gives copies of formulas a load in place of each instruction that was gathered.
func (p *Program) replace(within []code, op int, found []code, result func(k int) *input) {
	for f := range within {
		within[f] = slices.Clone(within[f])
		for k, in := range within[f] {
			if in.Op == op {
				within[f][k] = formula.Instruction{Op: formula.Load, Input: result(p.index(found, in.Inner))}
			}
		}
	}
}

func (p *Program) index(found []code, wanted code) int {
	return slices.IndexFunc(found, func(c code) bool { return slices.EqualFunc(c, wanted, p.same) })
}

func (p *Program) same(a, b formula.Instruction) bool {
	if a.Op != b.Op || cmp.Compare(a.Number, b.Number) != 0 || !slices.EqualFunc(a.Inner, b.Inner, p.same) {
		return false
	}
	x, isInput := a.Input.(*input)
	y, areInputs := b.Input.(*input)
	if isInput && areInputs {
		return x.load == y.load && x.stride == y.stride && x.offset == y.offset && p.buffer(x) == p.buffer(y)
	}
	return a.Input == b.Input
}

func (p *Program) buffer(in *input) *gpuaccel.Buffer {
	if in.device == nil {
		script.Refuse("a sum needs values from the host")
	}
	if p.buffers[in] == nil {
		p.buffers[in] = in.device()
	}
	return p.buffers[in]
}

// add appends a pass, for formulas in which nothing is nested.
func (p *Program) add(formulas []code, adds bool) *pass {
	if p.used == len(p.passes) {
		s, m := p.system, p.memory
		p.passes = append(p.passes, &pass{Machine: NewMachine(s, m), sums: m.Sums(s.Comm), results: m.Coords()})
	}
	next := p.passes[p.used]
	p.used++
	next.instructions, next.slots, next.adds = slices.Concat(formulas...), nil, adds
	next.measures = adds || p.Measures()
	plain, buffers := slices.Clone(next.instructions), []*gpuaccel.Buffer{}
	for k, in := range plain {
		if e, ok := in.Input.(element); ok {
			plain[k].Input = p.read(e)
		} else if in.Op == formula.Elapsed {
			plain[k].Op = formula.Constant
		}
		if in, ok := plain[k].Input.(*input); ok && !slices.Contains(buffers, p.buffer(in)) {
			next.slots, buffers = append(next.slots, in), append(buffers, p.buffer(in))
		}
	}
	var encoded program
	encoded.add(plain, p.buffers, p.memory.Device.Precision().Size(gpuaccel.Coord))
	next.upload(encoded)
	return next
}

// read gives a Queued a buffer that stands for its own, which it does not have before its kernels are launched.
func (p *Program) read(e element) *input {
	if !slices.Contains(p.queued, e.Queued) {
		p.queued, e.latest.Buffer = append(p.queued, e.Queued), p.memory.Device.NewBuffer(gpuaccel.Coord)
	}
	return elementOf(&e.latest, e.at)
}

// upload also forgets the results, and any fault.
func (s *pass) upload(p program) {
	for k, in := range s.instructions {
		if in.Op == formula.Elapsed {
			p.code[4*k] = opElapsed
		} else if in.Fault != nil {
			p.code[4*k+3] = 1
		}
	}
	s.use(p)
	if !s.adds {
		s.results.Set(slices.Repeat([]float64{math.NaN()}, resultValues))
	}
}

// Queue launches the kernels of all but the per-atom values. It is collective.
func (p *Program) Queue(step kernel.Step) {
	for _, q := range p.queued {
		q.latest = q.queue()
	}
	for _, s := range p.passes[:p.used] {
		var slots [slotCount / 4][4]kernel.Ints
		for k, in := range s.slots {
			slots[k/4][k%4].Buffer = in.device()
		}
		args := formulasArgs{s.code, s.constants, len(s.instructions), slots[0], slots[1], slots[2], slots[3],
			step.Status}
		if s.adds {
			s.kernels.sumFormulas(p.system.Atoms.Len(), s.sums, args)
			s.sums.Total()
		} else {
			s.kernels.findNumbers(1, args, step.RunClock, s.results)
		}
	}
}

// Numbers holds them in their order, or NaNs until they have been found. It is null if there are none.
func (p *Program) Numbers() kernel.Coords {
	if p.numbers == nil {
		return kernel.Coords{}
	}
	return p.numbers.results
}

// Column queues one of the per-atom values, after Queue.
func (p *Program) Column(k int) kernel.Coords { return p.machines[k].Table(p.columns[k]) }

// Measures reports whether any number depends on the particles.
func (p *Program) Measures() bool { return p.used > 1 || p.queued != nil }

// Fault is why this rank's kernels have halted the queue, or nil. It waits for the device.
func (p *Program) Fault() error {
	for _, s := range p.passes[:p.used] {
		if s.adds {
			continue
		}
		results, err := s.results.Read(resultValues)
		if err != nil {
			return err
		}
		if at := results[faultAt]; !math.IsNaN(at) {
			in, x := s.instructions[int(at)], results[faultOperands:]
			return in.Fault([][]float64{1: {x[2]}, 2: {x[0], x[2]}, 3: x}[formula.Operations()[in.Op].Operands])
		}
	}
	return nil
}
