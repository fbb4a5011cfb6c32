package analysis

import (
	"math"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/formula"
)

// Centre is compute com.
type Centre struct {
	Subject
	intensive
	found memo[[]float64]
}

// VectorLen implements compute.Vector.
func (*Centre) VectorLen() int { return 3 }

// Vector implements compute.Vector.
func (c *Centre) Vector() ([]float64, error) {
	return c.found.get(c.System, func() ([]float64, error) {
		centre, err := compute.CentreOfMass(c.Machine, c.members())
		return centre[:], err
	})
}

// Gyration is compute gyration.
type Gyration struct {
	Subject
	intensive
	found memo[[]float64]
}

// VectorLen implements compute.Vector.
func (*Gyration) VectorLen() int { return 6 }

// Vector implements compute.Vector.
func (c *Gyration) Vector() ([]float64, error) {
	return c.found.get(c.System, func() ([]float64, error) {
		moments, err := compute.SecondMoments(c.Machine, c.members())
		if err != nil {
			return make([]float64, 6), err
		}
		return divided(moments[:6], moments[6]), nil
	})
}

// Scalar implements compute.Scalar.
func (c *Gyration) Scalar() (float64, error) {
	tensor, err := c.Vector()
	return math.Sqrt(tensor[0] + tensor[1] + tensor[2]), err
}

// divided leaves the sums of an empty group as they are.
func divided(sums []float64, by float64) []float64 {
	for k := 0; by > 0 && k < len(sums); k++ {
		sums[k] /= by
	}
	return sums
}

// origins are a vector that each particle had when the compute was defined, or when it was created since.
type origins struct {
	Subject
	present func() ([]expr.Value, error)
	stored  formula.Stored
	count   int64 // of particles, when the newest got theirs
}

func newOrigins(s Subject, present func() ([]expr.Value, error)) origins {
	return origins{s, present, s.NewStored(3, 2*unset), -1}
}

// unset is less than the origin of a particle that has none yet.
const unset = 1e30

// SaveAs makes restart files hold the origins.
func (o *origins) SaveAs(name string) { o.stored.SaveAs(name) }

// Prepare implements compute.Compute.
func (o *origins) Prepare() error {
	if o.count == o.System.Count {
		return nil
	}
	o.count = o.System.Count
	values, err := o.with("ternary(b < c, b, a)", unset)
	if err != nil {
		return err
	}
	return o.stored.Set(values...)
}

// with gives a formula for each axis, of the present value a, the origin b and any further arguments.
func (o *origins) with(text string, args ...any) ([]expr.Value, error) {
	values, err := o.present()
	for axis, value := range values {
		values[axis] = expr.Build(text, append([]any{value, o.stored.Column(axis)}, args...)...)
	}
	return values, err
}

// means are those of such a formula over the group, and then their sum.
func (o *origins) means(text string) ([]float64, error) {
	terms, err := o.with(text)
	if err != nil {
		return nil, err
	}
	sums, err := o.Sums(o.members(), append(terms, expr.Value{Number: 1})...)
	means := divided(sums[:3], sums[3])
	return append(means, means[0]+means[1]+means[2]), err
}

// Close frees the origins.
func (o *origins) Close() { o.stored.Close() }

func (s Subject) attribute(pattern string) func() ([]expr.Value, error) {
	return func() ([]expr.Value, error) { return compute.ForAxes(s.System, pattern), nil }
}

// Displacements is compute displace/atom.
type Displacements struct{ origins }

// NewDisplacements measures from where the particles are at its first Prepare.
func NewDisplacements(s Subject) *Displacements {
	return &Displacements{newOrigins(s, s.attribute("#u"))}
}

// Columns implements compute.PerAtomFormula.
func (*Displacements) Columns() int { return 4 }

// Formula implements compute.PerAtomFormula.
func (c *Displacements) Formula(k int) (expr.Value, error) {
	d, err := c.with("a-b")
	return c.zeroOutside(append(d, expr.Build("sqrt(a^2+b^2+c^2)", d[0], d[1], d[2]))[k]), err
}

// IsSteady implements compute.Steady.
func (*Displacements) IsSteady() bool { return true }

// Correlation is compute msd or compute vacf.
type Correlation struct {
	origins
	intensive
	// Averaged makes each origin the mean of the values so far.
	Averaged bool

	term       string
	samples    int
	lastSample [2]int64 // the tick, and the number of its run
	found      memo[[]float64]
}

// NewMSD measures from where the particles are at its first Prepare, or from there relative to their centre of mass.
func NewMSD(s Subject, fromCentre bool) *Correlation {
	present := s.attribute("#u")
	if fromCentre {
		present = func() ([]expr.Value, error) { return compute.Offsets(s.Machine, s.members()) }
	}
	return &Correlation{origins: newOrigins(s, present), term: "(a-b)^2"}
}

// NewVACF correlates with the velocities at its first Prepare.
func NewVACF(s Subject) *Correlation {
	return &Correlation{origins: newOrigins(s, s.attribute("v#")), term: "a*b"}
}

// VectorLen implements compute.Vector.
func (*Correlation) VectorLen() int { return 4 }

// Vector implements compute.Vector.
func (c *Correlation) Vector() ([]float64, error) {
	return c.found.get(c.System, func() ([]float64, error) {
		clock := c.System.Clock
		if now := [2]int64{clock.Ticks, clock.Run.Number}; c.Averaged && clock.Run.Active && (c.samples == 0 || now != c.lastSample) {
			c.samples, c.lastSample = c.samples+1, now
			means, err := c.with("(b*c+a)/(c+1)", c.samples)
			if err == nil {
				err = c.stored.Set(means...)
			}
			if err != nil {
				return nil, err
			}
		}
		return c.means(c.term)
	})
}
