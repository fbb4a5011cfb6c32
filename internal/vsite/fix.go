package vsite

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/topology"
)

// Rule places the sites of one type.
type Rule struct {
	Type    int32
	Style   string
	Weights []float64
}

// kernelWeights checks the weights, and returns them as kernels.h reads them.
func (r Rule) kernelWeights() ([]float64, error) {
	w := r.Weights
	if wanted := map[string]int{"avg2": 2, "avg3": 3, "outofplane": 3, "local": 12}[r.Style]; len(w) != wanted {
		return nil, fmt.Errorf("%s takes %d weights, not %d", r.Style, wanted, len(w))
	}
	sums := func(w []float64, total float64) bool { return math.Abs(floats.Sum(w)-total) < 1e-6 }
	switch {
	case r.Style == "outofplane":
		return append([]float64{0}, w...), nil
	case r.Style != "local" && sums(w, 1):
		return append(w, 0, 0)[:4], nil
	case r.Style != "local":
		return nil, errors.New("the weights must add up to 1")
	case !sums(w[:3], 1) || !sums(w[3:6], 0) || !sums(w[6:9], 0) || geom.Vec3(w[3:]).Cross(geom.Vec3(w[6:])).Norm() == 0:
		return nil, errors.New("the weights of the origin must add up to 1, and those of x and of y to 0, without being parallel")
	}
	return w, nil
}

// Fix is fix vsite. A site's parents are its bonded partners, in the order of their IDs.
type Fix struct {
	sites
	Rule
	id    string
	group system.Group
}

// New returns the fix.
func New(id string, s *system.System, group system.Group, links *topology.Forces, rule Rule) (*Fix, error) {
	weights, err := rule.kernelWeights()
	if err != nil {
		return nil, err
	}
	f := &Fix{sites: newSites(s, links, weights), Rule: rule, id: id, group: group}
	s.IsSite[id] = f.isSite
	s.Constrain(id, func(g system.Group) float64 {
		n := 0
		for row := range s.Members(g) {
			if f.isSite(row) {
				n++
			}
		}
		return float64(s.Comm.Total(n) * int64(s.Box.Dimension))
	})
	return f, nil
}

func (f *Fix) isSite(row int) bool {
	a := f.system.Atoms
	return a.Type.Read()[row] == f.Type && a.Groups.Read()[row]&int32(f.group) != 0
}

// Prepare implements fix.Fix.
func (f *Fix) Prepare() (err error) {
	a, wanted := f.system.Atoms, map[bool]int{true: 2, false: 3}[f.Style == "avg2"]
	partners := func(row int) []int64 { return topology.Partners(a, row) }
	f.relate(func(row int) []int64 {
		if !f.isSite(row) {
			return nil
		}
		if found := partners(row); len(found) != wanted {
			err = cmp.Or(err, fmt.Errorf("fix vsite %s needs %d parents for each site, but atom %d is bonded to %d", f.Style, wanted, a.ID.Read()[row], len(found)))
			return nil
		}
		return partners(row)
	}, partners)
	for row := range a.Len() {
		if f.isSite(row) && f.children.Count() > 0 && f.children.Read()[row*f.children.Count()] != 0 {
			err = cmp.Or(err, fmt.Errorf("atom %d is a virtual site, and cannot be the parent of another", a.ID.Read()[row]))
		}
	}
	f.links.ReachBonds(1)
	return f.system.Comm.Agree(err)
}

// PlacesFirst implements fix.Placer.
func (*Fix) PlacesFirst() {}

// AfterDrift implements fix.Mover.
func (f *Fix) AfterDrift(step fix.Step) error {
	a, err := f.system.Atoms, f.locate()
	f.module.Kernel("place_sites").Launch(a.Len(), f.args(), a.X.Device(), a.V.Device(), nil, step.Status)
	return err
}

// AdjustForces implements fix.ForceAdjuster.
func (f *Fix) AdjustForces(step fix.Step) error {
	var tallies *gpuaccel.Buffer
	if step.Tally {
		tallies = f.system.AddToTally(system.Fix)
	}
	return cmp.Or(f.locate(), f.handBack(step, f.system.Atoms.Force.Device(), tallies)) // a rebuild may have come since they were placed
}

// Close implements fix.Closer.
func (f *Fix) Close() {
	f.system.Constrain(f.id, nil)
	delete(f.system.IsSite, f.id)
	f.sites.Close()
}
