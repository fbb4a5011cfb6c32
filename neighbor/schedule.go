package neighbor

// Schedule says on which steps a list may be rebuilt, as neigh_modify does.
type Schedule struct {
	Every, Delay int
	Check        bool // rebuild only if a particle has gone half the skin
	Once         bool // never rebuild during a run
}

// Allows reports whether a list built age steps ago may be rebuilt now.
func (s Schedule) Allows(age int) bool { return !s.Once && age >= s.Delay && age%s.Every == 0 }

// Dangerous reports whether a rebuild at this age came at the first check, and so perhaps too late.
func (s Schedule) Dangerous(age int) bool { return s.Check && age == max(s.Every, s.Delay) }
