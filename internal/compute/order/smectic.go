package order

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/compute/peratom"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

func smecticStyles() []compute.Style {
	keywords := script.Keywords{
		{"spacing LEAST MOST", "(0.6 and 1.6 times the particles' length)", "of the layers to look for"},
		{"tilt DEGREES", "10", "the most between their normal and the director"},
	}
	return []compute.Style{{
		Syntax: "smectic", Example: "smectic tilt 30", Keywords: keywords, New: newSmectic,
		Help: `The amplitude of the strongest density wave near the director, from 0 to 1. Its vector is the spacing of
the layers (1) and their normal (2-4).`,
	}, {
		Syntax: "smectic/atom", Example: "smectic/atom", Keywords: keywords, New: newLayerPhases,
		Help: `The cosine of each particle's phase in that wave: 1 within a layer, and -1 between two.
Its mean is the amplitude.`,
	}}
}

func newSmectic(d compute.Definition) compute.Compute {
	find := compute.Cached(d.System, readLayers(d).find)
	all := func() []float64 {
		best := find()
		size := cmp.Or(best.k.Norm(), math.Inf(1))
		layers := compute.Divided([]float64{2 * math.Pi, best.k[0], best.k[1], best.k[2]}, size)
		return append(layers, cmplx.Abs(best.amplitude))
	}
	return compute.Compute{Scalar: lookup.Element(all, 4), Vector: lookup.Elements(all, 0, 4), Length: 4}
}

func newLayerPhases(d compute.Definition) compute.Compute {
	l := readLayers(d)
	find := compute.Cached(d.System, l.find)
	return compute.Compute{Width: 1, PerAtom: func(int) formula.Value {
		best := find()
		phase := vector(peratom.ForAxes(d.System, "#")).dot(constant(best.k))
		cosine := formula.Build("c*cos(a-b)", phase, cmplx.Phase(best.amplitude), formula.Truth(best != wave{}))
		return peratom.Where(l.formulas().isSet(), cosine, 0)
	}}
}

// layers finds the strongest density wave. Only waves that fit the periodic box can be strong, so it
// tries those, and not the director itself, which never quite fits.
type layers struct {
	*axes
	closest, furthest, tilt float64
	waves, amplitudes       kernel.Coords
}

func readLayers(d compute.Definition) *layers {
	l := &layers{waves: d.Memory.Coords(), amplitudes: d.Memory.Coords()}
	l.axes = readAxes(d, script.Readers{"tilt": func() { l.tilt = d.FloatUpTo(90) }, "spacing": func() {
		l.closest, l.furthest = d.Positive(), d.Positive()
		if l.closest > l.furthest {
			script.Refuse("the least spacing must come first")
		}
	}})
	return l
}

type wave struct {
	k         geom.Vec3
	amplitude complex128 // the mean of exp(i k·x)
}

// waveSteps are the edges of the lattice of wave vectors, and the periods that give them. Any wave
// fits an axis that is not periodic, so that one gets a finer lattice.
func waveSteps(box *geom.Box) (steps, periods [3]geom.Vec3) {
	for axis := range periods {
		var s geom.Vec3
		s[axis] = 1
		if !box.IsPeriodic(axis) {
			s[axis] = 4
		}
		periods[axis] = box.Span(s)
	}
	for axis := range box.Dimension {
		normal := periods[(axis+1)%3].Cross(periods[(axis+2)%3])
		steps[axis] = normal.Scale(2 * math.Pi / normal.Dot(periods[axis]))
	}
	return steps, periods
}

// candidates are the wave vectors of the lattice within the cone, or within half a cell of it, the longest waves first.
func (l *layers) candidates(order alignment) (waves []geom.Vec3) {
	const mostTried = 1e8
	box, n := &l.System.Box, order.director
	steps, periods := waveSteps(box)
	least, most := 2*math.Pi/cmp.Or(l.furthest, 1.6*order.meanLength), 2*math.Pi/cmp.Or(l.closest, 0.6*order.meanLength)
	sin, cos := math.Sincos(l.tilt * math.Pi / 180)
	slack := steps[0].Add(steps[1]).Add(steps[2]).Norm() / 2
	var first, last geom.Vec3
	tried := 1.0
	for axis, period := range periods[:box.Dimension] {
		along, across := period.Dot(n), period.Norm()*(most*sin+slack)
		near, far := along*max(0, least*cos-slack), along*most
		first[axis] = math.Floor((min(near, far) - across) / (2 * math.Pi))
		last[axis] = math.Ceil((max(near, far) + across) / (2 * math.Pi))
		tried *= last[axis] - first[axis] + 1
	}
	if !(tried <= mostTried) {
		script.Refuse("compute smectic would try %.3g waves; give it a narrower range of spacings, or less tilt", tried)
	}
	for a := first[0]; a <= last[0]; a++ {
		for b := first[1]; b <= last[1]; b++ {
			for c := first[2]; c <= last[2]; c++ {
				k := steps[0].Scale(a).Add(steps[1].Scale(b)).Add(steps[2].Scale(c))
				size := k.Norm()
				inRange := size >= least*(1-1e-9) && size <= most*(1+1e-9)
				if inRange && k.Dot(n) > 0 && k.Cross(n).Norm() <= size*sin+slack {
					waves = append(waves, k)
				}
			}
		}
	}
	slices.SortStableFunc(waves, func(a, b geom.Vec3) int { return cmp.Compare(a.Dot(a), b.Dot(b)) })
	return waves
}

// strongest prefers the first of those that differ by no more than rounding.
func (l *layers) strongest(waves []geom.Vec3, members float64) (best wave) {
	const threads, rounding = 1 << 17, 1e-6
	s, count := l.System, len(waves)
	rows := s.Atoms.Len()
	spans := max(1, min(threads/count, rows/64))
	sums := make([]float64, 2*count)
	vectors := l.onDevice()
	l.waves.Set(raw.View[float64](waves))
	l.amplitudes.Reserve(spans * len(sums))
	span := (rows + spans - 1) / spans
	l.kernels.densityWaves(count*spans, s.Atoms.OnDevice().X, vectors, rows, span, l.waves, count, l.amplitudes)
	for at, partial := range script.Must(l.amplitudes.Read(spans * len(sums))) {
		sums[at%len(sums)] += partial / members
	}
	s.Comm.Sum(sums)
	for w, k := range waves {
		amplitude := complex(sums[2*w], sums[2*w+1])
		if w == 0 || cmplx.Abs(amplitude) > cmplx.Abs(best.amplitude)+rounding {
			best = wave{k, amplitude}
		}
	}
	return best
}

// find returns zeros if no particle has an axis, or if no wave fits.
func (l *layers) find() (best wave) {
	order := l.alignment()
	if order.count == 0 {
		return best
	}
	waves := l.candidates(order)
	if len(waves) == 0 {
		return best
	}
	best = l.strongest(waves, order.count)
	steps, _ := waveSteps(&l.System.Box)
	for share := 0.5; share > 1e-3; share /= 2 {
		for axis, step := range steps[:l.System.Box.Dimension] {
			if !l.System.Box.IsPeriodic(axis) {
				nudge := step.Scale(share)
				best = l.strongest([]geom.Vec3{best.k, best.k.Sub(nudge), best.k.Add(nudge)}, order.count)
			}
		}
	}
	return best
}
