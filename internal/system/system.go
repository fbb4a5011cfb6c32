// Package system is the physical state of a simulation: particles, box, groups and time.
package system

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/host"
	"github.com/lmp-go/lmp-go/internal/files"
	"github.com/lmp-go/lmp-go/internal/units"
	"github.com/lmp-go/lmp-go/mpi"
	"github.com/lmp-go/lmp-go/neighbor"
)

// System is what exists once a script has made a box. Its methods are collective.
type System struct {
	Comm    *mpi.Comm
	Disk    files.Disk
	Threads int // for loops on the host
	Units   units.System
	Box     geom.Box
	Atoms   *atom.Store
	Count   int64    // particles on all ranks
	Links   [3]int64 // bonds, angles and dihedrals on all ranks
	Groups  Groups
	Clock   *Clock
	Tally   Tally
	// TypeMass is by type, from index 0, and zero until it is set. Ellipsoids have their own masses.
	TypeMass []float64

	LinkTypes [3]int
	Labels    [4]Labels // by TypeKind
	// Specials is 1 + the most bonds between pairs in the store's Special, or zero if that is stale.
	Specials int
	// ToGhosts gives each ghost its owner's row of Coords, during a run.
	ToGhosts func(rows *gpuaccel.Buffer, width int) error

	BoxRates Shape // under fix deform
	Demands  Demands
	// Neighbors returns a current list with at least every pair within the cutoff that is not
	// excluded. It is nil before the first run. The packed positions go with it.
	Neighbors func(cutoff float64) (*neighbor.List, error)

	constraints map[string]func(Group) float64
	rows        tallyRows
	deviceBox   deviceBox
}

// Demands are what computes and fixes ask of a run, in their Prepare.
type Demands struct {
	PerAtomTally bool
	Reach        float64 // the longest cutoff that will be given to Neighbors
	Flowing      Group   // particles whose velocities change as they cross the faces of a deforming box
}

// Narrow rounds the host's values as the device does, so that they are the same before a run and after reading its restart file.
func (s *System) Narrow() {
	if s.Atoms.Device().Precision() == gpuaccel.Single {
		s.Atoms.Upload()
		s.Atoms.DeviceChanged()
	}
}

// Changed must follow any change on the host to the particles' number or types, or to TypeMass.
func (s *System) Changed() {
	if count := s.Comm.Total(s.Atoms.Len()); count != s.Count {
		s.Count, s.Specials = count, 0
	}
	if !s.Atoms.HasEllipsoids() {
		masses := s.Atoms.Mass.Edit()
		for i, t := range s.Atoms.Type.Read() {
			masses[i] = s.TypeMass[t-1]
		}
	}
}

// Constrain says how many degrees of freedom a fix takes from a group, or with nil that it is gone.
func (s *System) Constrain(id string, removed func(Group) float64) {
	if s.constraints == nil {
		s.constraints = map[string]func(Group) float64{}
	}
	if s.constraints[id] = removed; removed == nil {
		delete(s.constraints, id)
	}
}

// Constrained is the number of degrees of freedom that fixes take from a group.
func (s *System) Constrained(g Group) (removed float64) {
	for _, id := range slices.Sorted(maps.Keys(s.constraints)) {
		removed += s.constraints[id](g)
	}
	return removed
}

// CheckMasses fails if a type's mass is missing.
func (s *System) CheckMasses() error {
	for t, mass := range s.TypeMass {
		if mass == 0 && !s.Atoms.HasEllipsoids() {
			return fmt.Errorf("the mass of type %d is not set", t+1)
		}
	}
	return nil
}

// LargestID is zero if there are no particles.
func (s *System) LargestID() int64 { return s.largest(s.Atoms.ID) }

// LargestMolecule is zero if there are no molecules.
func (s *System) LargestMolecule() int64 { return s.largest(s.Atoms.Molecule) }

func (s *System) largest(f *atom.Field[int64]) (largest int64) {
	if f != nil && s.Atoms.Len() > 0 {
		largest = slices.Max(f.Read())
	}
	return s.Comm.Largest(largest)
}

// Unwrapped returns a function that gives a particle's position with its images undone.
func (s *System) Unwrapped() func(i int) geom.Vec3 {
	x, image, box := s.Atoms.X.Read(), s.Atoms.Image.Read(), s.Box
	return func(i int) geom.Vec3 { return box.Unwrap(x[i], image[i]) }
}

// CheckRoom fails if the ranks cannot hold so many particles, even with nothing else in memory.
func (s *System) CheckRoom(particles float64) error {
	if limit := float64(s.Comm.Size()) * atom.MaxParticles; !(particles <= limit) {
		return fmt.Errorf("%.3g particles are too many: the limit is %d for each rank", particles, atom.MaxParticles)
	}
	const copies = 2 // for as long as arrays grow, or the host is also the device
	needed, memory := particles/float64(s.Comm.Size())*copies*4*float64(s.Atoms.RecordWords(atom.Owned)), -s.Comm.Largest(-host.Memory())
	if needed > float64(memory) {
		return fmt.Errorf("%.3g particles are too many: each rank needs over %.0f MB for them, and its machine has %.0f MB",
			particles, gpuaccel.Megabytes(int64(needed)), gpuaccel.Megabytes(memory))
	}
	return nil
}

// Massless stands for a mass of zero, which integrators would divide by. It is for virtual sites.
const Massless = 1e-30

// MassPerDensity is the volume of an ellipsoid, or 1 for a point, whose density is its mass.
func MassPerDensity(semiAxes geom.Vec3) float64 {
	if semiAxes == (geom.Vec3{}) {
		return 1
	}
	return 4 * math.Pi / 3 * semiAxes[0] * semiAxes[1] * semiAxes[2]
}
