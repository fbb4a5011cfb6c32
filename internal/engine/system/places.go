package system

import (
	"cmp"
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
)

// Places are positive numbers that rise in the order in which LAMMPS holds the particles, on one rank and before
// its first run. Those that SetPlaces has not seen come last, in the order of IDs.
func (s *System) Places() []int64 {
	places, last := slices.Clone(s.Atoms.ID.Read()), s.largest(s.places)
	for i := 0; s.places != nil && i < len(places); i++ {
		places[i] = cmp.Or(s.places.Read()[i], last+places[i])
	}
	return places
}

// SetPlaces holds until ForgetPlaces.
func (s *System) SetPlaces(places []int64) {
	if s.places == nil {
		s.places = atom.Register(s.Atoms, gpuaccel.Int64, atom.Owned, int64(0))
	}
	copy(s.places.Edit(), places)
}

// ForgetPlaces returns to the order of IDs.
func (s *System) ForgetPlaces() {
	if s.places != nil {
		s.places.Unregister()
		s.places = nil
	}
}

// rowIndex finds particles by ID, for as long as they keep their order.
type rowIndex struct {
	order, searches int64
	rows            map[int64]int32
}

// Row is the index of a particle, if this rank has it. It is not collective.
func (s *System) Row(id int64) (row int, own bool) {
	ids := s.Atoms.ID.Read()
	if s.byID.order != s.Atoms.Order() {
		s.byID = rowIndex{order: s.Atoms.Order()}
	}
	s.byID.searches++
	if s.byID.searches < 32 { // a few searches cost less than an index
		row = slices.Index(ids, id)
		return row, row >= 0
	}
	if s.byID.rows == nil {
		s.byID.rows = make(map[int64]int32, len(ids))
		for i, id := range ids {
			s.byID.rows[id] = int32(i)
		}
	}
	found, own := s.byID.rows[id]
	return int(found), own
}
