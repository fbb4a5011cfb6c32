// Package domain divides the box into a brick for each rank, moves particles to their owners, and
// keeps the ghosts around each brick.
package domain

import (
	"fmt"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/mpi"
)

// Domain is one rank's brick.
type Domain struct {
	comm   *mpi.Comm
	box    *geom.Box
	atoms  *atom.Store
	device *gpuaccel.Device
	module *gpuaccel.Module
	timer  *gpuaccel.Timer

	grid      Grid
	cuts      [3][]float64
	cutBuffer *gpuaccel.Buffer
	reach     float64
	plan      plan
	routes    *gpuaccel.Buffer

	zone, leavers, slots *gpuaccel.Buffer
	halo                 halo
	follower             follower
}

// New returns a domain that SetReach must prepare. Particles may start on any rank.
func New(comm *mpi.Comm, box *geom.Box, atoms *atom.Store, grid Grid, timer *gpuaccel.Timer) *Domain {
	device := atoms.Device()
	d := &Domain{comm: comm, box: box, atoms: atoms, device: device, module: device.Build(Programs()[0], nil), timer: timer,
		grid: grid, cutBuffer: device.NewBuffer(gpuaccel.Coord), routes: device.NewBuffer(gpuaccel.Coord),
		zone: device.NewBuffer(gpuaccel.Int32), leavers: device.NewBuffer(gpuaccel.Int32), slots: device.NewBuffer(gpuaccel.Int32),
		halo: newHalo(comm, device), follower: follower{device.NewBuffer(gpuaccel.Coord), device.NewBuffer(gpuaccel.Coord)}}
	d.SetCuts(grid.EvenCuts())
	return d
}

// SetReach sets how far beyond its brick a rank needs ghosts, and fits the box to the particles.
func (d *Domain) SetReach(reach float64) error {
	d.reach = reach
	if err := d.shrinkWrap(); err != nil {
		return err
	}
	return d.replan()
}

func (d *Domain) replan() (err error) {
	d.plan, err = newPlan(d.box, d.grid, d.cuts, d.comm.Rank(), d.reach)
	gpuaccel.Set(d.routes, d.plan.table())
	return err
}

// SelfContained reports whether a rebuild needs neither ghosts nor anything from the host.
func (d *Domain) SelfContained() bool {
	return d.comm.Size() == 1 && len(d.plan.routes) == 0 &&
		d.box.IsPeriodic(0) && d.box.IsPeriodic(1) && d.box.IsPeriodic(2)
}

// Space returns an upright box around the brick and its ghosts, and the axes that need no ghosts
// because this rank spans them and pair kernels take the nearest image.
func (d *Domain) Space() (lo, hi geom.Vec3, wraps [3]bool) {
	lo, hi = d.box.Bounds(d.plan.outerLo, d.plan.outerHi)
	for axis, wrapped := range d.plan.wraps {
		if wrapped {
			lo[axis], hi[axis] = d.box.Lo[axis], d.box.Hi[axis]
		}
	}
	return lo, hi, d.plan.wraps
}

// QueueWrap is Migrate for a domain that is self-contained. A lost particle halts the status.
func (d *Domain) QueueWrap(status *gpuaccel.Status) {
	d.module.Kernel("wrap_all").Launch(d.atoms.Len(), d.boxArgs(), d.atoms.X.Device(), d.atoms.Image.Device(), status.At(gpuaccel.Listing))
}

func vectorArgs(v geom.Vec3) gpuaccel.Args { return gpuaccel.Args{v[0], v[1], v[2]} }

// boxArgs are BOX_PARAMETERS.
func (d *Domain) boxArgs() gpuaccel.Args {
	periodic := 0
	for axis := range 3 {
		if d.box.IsPeriodic(axis) {
			periodic |= 1 << axis
		}
	}
	return gpuaccel.Args{vectorArgs(d.box.Lo), vectorArgs(d.box.Lengths()), vectorArgs(d.box.Tilt), periodic}
}

func (d *Domain) shrinkWrap() error {
	if !d.box.Shrinks() {
		return nil
	}
	n := d.atoms.Len()
	columns := gpuaccel.Columns{Buffer: d.atoms.Scratch(gpuaccel.Coord, 6*n), Element: gpuaccel.Coord, Columns: 6, Rows: n}
	d.module.Kernel("extents").Launch(n, d.boxArgs(), d.atoms.X.Device(), columns.Buffer, n)
	most, err := d.device.Max(columns)
	if err != nil {
		return err
	}
	d.comm.Max(most)
	lo, hi := geom.Vec3(most[:3]).Scale(-1), geom.Vec3(most[3:])
	if lo[0] > hi[0] {
		return nil // no particles
	}
	if size := hi.Sub(lo).Norm(); d.reach > 0 && !(size < 1e8*d.reach) {
		d.atoms.DeviceChanged()
		return fmt.Errorf("the system has blown up: particle %d has stretched the shrink-wrapped box beyond %.3g", d.atoms.Extreme(d.atoms.X, d.comm.Largest), 1e8*d.reach)
	}
	d.box.ShrinkWrap(lo, hi)
	return nil
}
