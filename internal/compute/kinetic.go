package compute

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Motions says which kinds of motion count.
type Motions struct{ Translation, Rotation bool }

// kinetic finds twice the kinetic energy tensor of a group, once for each state of the particles.
type kinetic struct {
	system  *system.System
	group   system.Group
	motions Motions
	version int64
	cached  []float64
}

func (k *kinetic) prepare(user string) error {
	k.cached = nil
	if k.motions.Rotation {
		return k.system.RequireEllipsoids(k.group, user)
	}
	return nil
}

func (k *kinetic) tensor() ([]float64, error) {
	s, a := k.system, k.system.Atoms
	if k.cached != nil && k.version == a.Version() {
		return k.cached, nil
	}
	var v, angmom *gpuaccel.Buffer
	if k.motions.Translation {
		v = a.V.Device()
	}
	if k.motions.Rotation {
		angmom = a.AngMom.Device()
	}
	columns := gpuaccel.Columns{Buffer: a.Scratch(gpuaccel.Coord, 6*a.Len()), Element: gpuaccel.Coord, Columns: 6, Rows: a.Len()}
	a.Device().Build(Programs()[0], nil).Kernel("kinetic_tensor").Launch(a.Len(), s.GroupArgs(k.group),
		a.Mass.Device(), v, angmom, a.Quat.Device(), a.Shape.Device(), columns.Buffer, a.Len())
	sums, err := a.Device().Sum(columns)
	if err != nil {
		return nil, err
	}
	s.Comm.Sum(sums)
	for i := range sums {
		sums[i] *= s.Units.KineticToEnergy
	}
	k.version, k.cached = a.Version(), sums
	return sums, nil
}

func (k *kinetic) trace() (float64, error) {
	t, err := k.tensor()
	if err != nil {
		return 0, err
	}
	return t[0] + t[1] + t[2], nil
}

// KineticEnergy is compute ke, or compute erotate/asphere.
type KineticEnergy struct{ kinetic }

// NewKineticEnergy returns the energy of the given motions.
func NewKineticEnergy(s *system.System, group system.Group, motions Motions) *KineticEnergy {
	return &KineticEnergy{kinetic{system: s, group: group, motions: motions}}
}

// Prepare implements Compute.
func (k *KineticEnergy) Prepare() error { return k.prepare("compute erotate/asphere") }

// Scalar implements Scalar.
func (k *KineticEnergy) Scalar() (float64, error) {
	twice, err := k.trace()
	return twice / 2, err
}

// ScalarIsExtensive implements Scalar.
func (*KineticEnergy) ScalarIsExtensive() bool { return true }
