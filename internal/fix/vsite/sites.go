// Package vsite has massless sites that are placed from parent particles, and hand their forces back.
package vsite

import (
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/internal/bonded"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
)

// sites is what fix vsite and four-site water share; see sites.h.
type sites struct {
	system  *system.System
	links   *bonded.Forces
	kernels kernels
	inFrame bool

	parents, children      *atom.Field[int32]
	parentRows, childRows  kernel.Ints
	weights, where, shares kernel.Coords
}

func newSites(s *system.System, links *bonded.Forces, weights []float64, m *kernel.Memory) sites {
	g := sites{
		system: s, links: links, kernels: kernelsOn(m.Device), inFrame: len(weights) > 4,
		parents:    kernel.Owned(m, atom.RegisterList(s.Atoms, atom.Owned)),
		children:   kernel.Owned(m, atom.RegisterList(s.Atoms, atom.Owned)),
		parentRows: m.Ints(), childRows: m.Ints(), weights: m.Coords(), where: m.Coords(), shares: m.Coords(),
	}
	g.parents.Resize(4)
	g.weights.Set(weights)
	return g
}

// relate takes each site's parents, and for each particle the IDs that may be its sites. It is collective.
func (g *sites) relate(parentsOf, candidates func(row int) []int64) {
	s, ids := g.system, g.system.Atoms.ID.Read()
	var wanted []int64
	for row := range ids {
		wanted = append(wanted, candidates(row)...)
	}
	parents, most := bonded.Publish(s, parentsOf).Fetch(wanted), 0
	own, children := g.parents.Edit(), make([][]int32, len(ids))
	clear(own)
	for row, id := range ids {
		if list := parentsOf(row); list != nil {
			own[4*row] = 1
			for k := range 3 {
				own[4*row+1+k] = int32(list[min(k, len(list)-1)] - id)
			}
		}
		for _, site := range candidates(row) {
			if list, _ := parents(site); slices.Contains(list, id) {
				children[row] = append(children[row], int32(1+slices.Index(list, id)), int32(site-id))
			}
		}
		most = max(most, len(children[row]))
	}
	g.children.Resize(0)
	g.children.Resize(int(s.Comm.Largest(int64(most))))
	for row, entries := range children {
		copy(g.children.Edit()[row*g.children.Count():], entries)
	}
	g.links.ReachBonds(1)
}

func (g *sites) findRows(step fix.Step) {
	g.links.Find(step, g.parents, 3, g.parentRows)
	g.links.Find(step, g.children, 1, g.childRows)
}

// locate finds where all parents are, ghosts included.
func (g *sites) locate() siteArgs {
	s, a := g.system, g.system.Atoms
	g.where.Reserve(3 * (a.Len() + a.Ghosts()))
	g.kernels.copyPositions(3*a.Len(), g.where, kernel.CoordsOf(a.X))
	script.Check(s.ToGhosts(g.where, 3))
	parents := kernel.IntsOf(g.parents)
	return siteArgs{parents, g.parentRows, g.where, g.weights, g.inFrame, s.DeviceBox(), s.PeriodicAxes()}
}

// handBack moves the sites' part of `from` to their parents. If that is not the store's force, it adds the rest too.
func (g *sites) handBack(step fix.Step, located siteArgs, from, tallies kernel.PFloats) {
	a, force := g.system.Atoms, g.system.Atoms.OnDevice().Force
	g.shares.Reserve(9 * (a.Len() + a.Ghosts()))
	g.kernels.shareForces(a.Len(), located, from, g.shares, tallies, step.Status)
	script.Check(g.system.ToGhosts(g.shares, 9))
	g.kernels.collectShares(a.Len(), kernel.IntsOf(g.children), g.children.Count()/2, g.childRows, g.shares,
		from.When(from != force), force, step.Status)
}
