package build

import (
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/setup/region"
	"github.com/lmp-go/lmp-go/internal/support/random"
)

// Scatter describes create_atoms random.
type Scatter struct {
	Count, Seed, Tries int
	Type               int32
	Region             region.Region
	Apart              float64              // the least distance to any other particle
	Allowed            func(geom.Vec3) bool // may be nil, and may be collective
}

// Sites returns this rank's share. A particle that finds no place in its tries is left out.
//
// The places to try do not depend on which are taken. So every rank draws the same batch of them,
// and one reduction says which lie too near the particles of any rank.
func (c Scatter) Sites(s *system.System) []Site {
	lo, hi, empty := overlap(&s.Box, c.Region)
	if empty {
		script.Refuse("the region lies outside the box")
	}
	script.Check(s.CheckRoom(float64(s.Count) + float64(c.Count)))
	stream, inBox, own := random.New(c.Seed), within(&s.Box, 0), &finder{}
	stream.Skip(30)
	if c.Apart > 0 {
		own = newFinder(&s.Box, c.Apart, s.Atoms.Len()+c.Count/s.Comm.Size())
		for i, x := range s.Atoms.X.Read() {
			own.add(x, i)
		}
	}
	var sites []Site
	places, refused := make([]geom.Vec3, 4096), make([]int64, 4096)
	for done, tries := 0, 0; done < c.Count; {
		for k := range places {
			x := lo.Add(geom.Vec3{stream.Uniform(), stream.Uniform(), stream.Uniform()}.Mul(hi.Sub(lo)))
			clear(x[s.Box.Dimension:])
			places[k], refused[k] = x, 0
			if !c.Region.Contains(x) || !inBox(x) || own.crowded(x) {
				refused[k] = 1
			}
		}
		s.Comm.MaxInts(refused)
		batch := newFinder(&s.Box, c.Apart, len(places))
		for k := 0; k < len(places) && done < c.Count; k++ {
			x := places[k]
			fits := refused[k] == 0 && !batch.crowded(x) && (c.Allowed == nil || c.Allowed(x))
			if fits && c.Apart > 0 {
				batch.add(x, 0)
			}
			if fits && done*s.Comm.Size()/c.Count == s.Comm.Rank() {
				sites = append(sites, Site{x, c.Type})
				if c.Apart > 0 {
					own.add(x, 0)
				}
			}
			tries++
			if fits || tries == c.Tries {
				done, tries = done+1, 0
			}
		}
	}
	return sites
}
