package pair_test

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lmp-go/lmp-go/geom"
)

// The reference is the textbook's energy, with dense matrices, and the gradient as the paper has it.

type particle struct {
	x            geom.Vec3
	q            geom.Quat
	kind         int
	shape, wells geom.Vec3
}

type model struct {
	gamma, upsilon, mu     float64
	epsilon, sigma, cutoff float64
}

func (p particle) isSphere() bool {
	round := func(v geom.Vec3) bool { return v[0] == v[1] && v[1] == v[2] }
	return round(p.shape) && round(p.wells)
}

// turned returns R diag(d^exponent) Rᵀ.
func (p particle) turned(d geom.Vec3, exponent float64) *mat.Dense {
	m := mat.NewDense(3, 3, nil)
	for axis, unit := range []geom.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		lab := p.q.Rotate(unit)
		m.RankOne(m, math.Pow(d[axis], exponent), vector(lab), vector(lab))
	}
	return m
}

func (p particle) size() float64 {
	return (p.shape[0]*p.shape[1] + p.shape[2]*p.shape[2]) * math.Sqrt(p.shape[0]*p.shape[1])
}

func vector(v geom.Vec3) *mat.VecDense { return mat.NewVecDense(3, v[:]) }

func times(m mat.Matrix, v geom.Vec3) (out geom.Vec3) {
	mat.NewVecDense(3, out[:]).MulVec(m, vector(v))
	return out
}

func inverseOfSum(a, b *mat.Dense) *mat.Dense {
	var m mat.Dense
	m.Add(a, b)
	if err := m.Inverse(&m); err != nil {
		panic(err)
	}
	return &m
}

// interact returns the energy of a pair, and the force and torque on i.
func (m model) interact(i, j particle) (energy float64, force, torque geom.Vec3) {
	r := j.x.Sub(i.x)
	distance := r.Norm()
	if distance >= m.cutoff {
		return 0, force, torque
	}
	if i.isSphere() && j.isSphere() {
		s6 := math.Pow(m.sigma/distance, 6)
		return 4 * m.epsilon * (s6*s6 - s6), r.Scale(-24 * m.epsilon * (2*s6*s6 - s6) / r.Dot(r)), torque
	}
	shapeI, wellI := i.turned(i.shape, 2), i.turned(i.wells, -1/m.mu)
	inverseG := inverseOfSum(shapeI, j.turned(j.shape, 2))
	kappa, ell := times(inverseG, r), times(inverseOfSum(wellI, j.turned(j.wells, -1/m.mu)), r)
	contact := distance * math.Sqrt(2/r.Dot(kappa))
	rho := m.sigma / (distance - contact + m.gamma*m.sigma)
	eta := math.Pow(2*i.size()*j.size()*mat.Det(inverseG), m.upsilon/2)
	strength := m.epsilon * eta * math.Pow(2*r.Dot(ell)/r.Dot(r), m.mu)
	energy = 4 * strength * (math.Pow(rho, 12) - math.Pow(rho, 6))
	slope := 24 * strength * (2*math.Pow(rho, 13) - math.Pow(rho, 7)) / m.sigma
	alpha, beta := slope*contact/r.Dot(kappa), 2*m.mu*energy/r.Dot(ell)
	force = kappa.Scale(-alpha).Add(ell.Scale(beta)).Sub(r.Scale((slope*(distance-contact) + 2*m.mu*energy) / r.Dot(r)))
	var p mat.Dense
	p.Mul(shapeI, inverseG)
	twist := geom.Vec3{p.At(1, 2) - p.At(2, 1), p.At(2, 0) - p.At(0, 2), p.At(0, 1) - p.At(1, 0)}
	torque = kappa.Cross(times(shapeI, kappa)).Scale(alpha).Sub(ell.Cross(times(wellI, ell)).Scale(beta))
	return energy, force, torque.Add(twist.Scale(m.upsilon * energy))
}
