package datafile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/files"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/topology"
)

// Coefficients is a section such as Pair Coeffs.
type Coefficients struct {
	Title string
	Lines [][]float64 // each starts with its types
}

// Write stores the system, in the order of IDs and with every digit. It is collective. It returns how many links it
// left out, since they name particles that are gone.
func Write(s *system.System, layout Layout, path string, withLabels bool, coefficients []Coefficients) (broken int64, _ error) {
	var links [3]*output.Table
	var linkCounts [3]int64
	for k, entries := range topology.Whole(s) {
		links[k] = linkTable(s, topology.Kind(k), entries)
		linkCounts[k] = s.Comm.Total(len(links[k].Rows))
		broken += s.Links[k] - linkCounts[k]
	}
	all := s.MemberRows(system.All)
	var ellipsoids []int32
	atoms, velocities := strings.Join(layout.Columns, " ")+" ix iy iz", "id vx vy vz"
	if s.Atoms.HasEllipsoids() {
		shape := s.Atoms.Shape.Read()
		ellipsoids = slices.DeleteFunc(slices.Clone(all), func(i int32) bool { return shape[i] == geom.Vec3{} })
		velocities += " angmomx angmomy angmomz"
	}
	ellipsoidCount := s.Comm.Total(len(ellipsoids))

	file := output.NewFile(s)
	file.Open(path, files.Replace)
	if file.Text(header(s, ellipsoidCount, linkCounts)); withLabels {
		file.Text(labelSections(s))
	}
	file.Text(typeSections(s, layout, coefficients))
	section := func(title, columns string, rows []int32, count int64) {
		if count > 0 {
			file.Text("\n" + title + "\n\n")
			file.Table(table(s, columns, rows))
		}
	}
	section("Atoms # "+layout.Style, atoms, all, s.Count)
	section("Velocities", velocities, all, s.Count)
	section("Ellipsoids", "id shapex shapey shapez quatw quati quatj quatk", ellipsoids, ellipsoidCount)
	for _, k := range topology.Kinds() {
		if linkCounts[k] > 0 {
			file.Text("\n" + Title(k) + "s\n\n")
			file.Table(links[k])
		}
	}
	return broken, s.Comm.Agree(file.Close())
}

func header(s *system.System, ellipsoids int64, links [3]int64) string {
	var text strings.Builder
	fmt.Fprintf(&text, "LAMMPS data file via lmp-go write_data, timestep = %d, units = %s\n\n%d atoms\n%d atom types\n",
		s.Clock.Step, s.Units.Name, s.Count, s.Atoms.Types())
	if s.Atoms.HasEllipsoids() {
		fmt.Fprintf(&text, "%d ellipsoids\n", ellipsoids)
	}
	for _, k := range topology.Kinds() {
		if s.LinkTypes[k] > 0 {
			fmt.Fprintf(&text, "%d %ss\n%d %[2]s types\n", links[k], k, s.LinkTypes[k])
		}
	}
	text.WriteString("\n")
	for axis, name := range "xyz" {
		fmt.Fprintf(&text, "%v %v %clo %[3]chi\n", s.Box.Lo[axis], s.Box.Hi[axis], name)
	}
	if tilt := s.Box.Tilt; s.Box.Triclinic {
		fmt.Fprintln(&text, tilt[0], tilt[1], tilt[2], "xy xz yz")
	}
	return text.String()
}

func typeSections(s *system.System, layout Layout, coefficients []Coefficients) string {
	var text strings.Builder
	if layout.Style != "ellipsoid" {
		text.WriteString("\nMasses\n\n")
		for t, mass := range s.TypeMass {
			fmt.Fprintln(&text, t+1, cmp.Or(mass, 1)) // with ellipsoids these are unused, but LAMMPS wants them
		}
	}
	for _, section := range coefficients {
		if section.Title != "" {
			text.WriteString("\n" + section.Title + "\n\n")
		}
		for _, line := range section.Lines {
			text.WriteString(strings.Trim(fmt.Sprint(line), "[]") + "\n")
		}
	}
	return text.String()
}

func table(s *system.System, columns string, rows []int32) *output.Table {
	t := &output.Table{Atoms: s.Atoms, Rows: rows}
	for name := range strings.FieldsSeq(columns) {
		c := output.Column{Values: attribute(s, name), Format: cformat.Shortest()}
		if c.Values.Int != nil {
			c.Format = cformat.Must("%d")
		}
		t.Columns = append(t.Columns, c)
	}
	t.SortBy = &t.Columns[0].Values
	return t
}

func attribute(s *system.System, name string) compute.Attribute {
	switch name {
	case "ellipsoidflag":
		return compute.Attribute{Int: func() func(int) int64 {
			shape := s.Atoms.Shape.Read()
			return func(i int) int64 {
				if shape[i] == (geom.Vec3{}) {
					return 0
				}
				return 1
			}
		}}
	case "density":
		return compute.Attribute{Float: func() func(int) float64 {
			shape, mass := s.Atoms.Shape.Read(), s.Atoms.Mass.Read()
			return func(i int) float64 { return mass[i] / system.MassPerDensity(shape[i]) }
		}}
	}
	found, _ := compute.FindAttribute(s, name) // the names are Write's own
	return found
}
