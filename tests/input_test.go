package tests

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel/host"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

const (
	bentStyles = "atom_style hybrid full ellipsoid\npair_style lj/cut 2\nbond_style harmonic\nangle_style harmonic\n"
	bentRun    = `pair_coeff 1 1 1 1
pair_coeff 2 2 0.5 1.25
bond_coeff 1 100.5 1.25
angle_coeff 1 5 120
compute e all property/atom shapez quatw quati
fix 1 all nve
thermo_style custom step pe ke &
  ebond eangle press
thermo_modify format float %.15g
if "1 > 0" then "run 5"
write_dump all custom out.dump type mol q mass x y z vx fx angmomx c_e[*] modify sort id format float %.15g
`
)

func bent(data string) job {
	j := script(bentStyles + "read_data d\n" + bentRun).with("--precision double")
	j.files["d"] = data
	return j
}

// particles leaves out the dump's header, which shows a tilt of zero.
func (r result) particles() tables {
	found := r.tables()
	found["out.dump"] = found["out.dump"][5:]
	return found
}

func cleanLayout(t *testing.T) string { return read(t, "../testdata/layouts/clean.data") }

func TestTextInEveryEncodingReadsTheSame(t *testing.T) {
	t.Parallel()
	want := bent(cleanLayout(t)).run(t).tables()
	lineEnds := func(end string) func(string) string {
		return func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "&\n", ""), "\n", end) }
	}
	for name, change := range map[string]func(string) string{
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":              lineEnds("\r"),
		"trailing blanks": func(s string) string { return strings.ReplaceAll(s, "\n", " \t\n") },
		"UTF-8 comments":  lineEnds("# σ = 3,4 Å — “l'été” 液晶\n"),
		"Latin-1":         lineEnds(" # Gr\xf6\xdfe\n"),
		"tabs":            func(s string) string { return strings.ReplaceAll(s, " ", "\t") },
		"no-break spaces": func(s string) string { return strings.ReplaceAll(s, " ", "\u00a0") },
		"no last newline": strings.TrimSpace,
		"byte-order mark": func(s string) string { return "\ufeff" + s },
		"UTF-16":          func(s string) string { return string(raw.Bytes(utf16.Encode([]rune("\ufeff" + s)))) },
	} {
		t.Run(name, func(t *testing.T) {
			j := bent(change(cleanLayout(t)))
			j.files["in"] = change(j.files["in"])
			compare(t, j.run(t).tables(), want, 0)
		})
	}
	t.Run("paths", func(t *testing.T) {
		j := script(bentStyles + "read_data 'données d’été.data'\nwrite_data 液晶\nclear\n" + bentStyles +
			"read_data 液晶\ninclude Größe.in").with("--precision double")
		j.files["données d’été.data"], j.files["Größe.in"] = cleanLayout(t), bentRun
		compare(t, j.run(t).tables(), want, 1e-13)
	})
}

// shuffledLayout has sparse IDs, and its lines and sections in a random legal order.
func shuffledLayout(clean string, random *rand.Rand) string {
	// The title, two of the header, and then each section's title and lines.
	blocks := strings.Split(strings.TrimSpace(clean), "\n\n")
	var sections []string
	for k := 3; k < len(blocks); k += 2 {
		lines := strings.Split(blocks[k+1], "\n")
		for n, line := range lines {
			words := strings.Fields(line)
			for _, at := range map[string][]int{"Atoms": {0}, "Velocities": {0}, "Ellipsoids": {0}, "Bonds": {2, 3},
				"Angles": {2, 3, 4}}[blocks[k]] {
				words[at] = "500000" + words[at] + "0007"
			}
			lines[n] = strings.Join(words, " ")
		}
		random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		sections = append(sections, blocks[k]+"\n\n"+strings.Join(lines, "\n"))
	}
	random.Shuffle(len(sections), func(a, b int) { sections[a], sections[b] = sections[b], sections[a] })
	first := slices.IndexFunc(sections, regexp.MustCompile(`^(Atoms|Velocities|Ellipsoids|Bonds|Angles)\n`).MatchString)
	atoms := slices.IndexFunc(sections, func(s string) bool { return strings.HasPrefix(s, "Atoms") })
	sections[first], sections[atoms] = sections[atoms], sections[first]
	return strings.Join(append([]string{blocks[0], blocks[2], blocks[1]}, sections...), "\n\n")
}

// LAMMPS and OVITO wrote their files. The third follows the layout of moltemplate, which did not write it.
func TestDataFilesInEveryLayoutReadTheSame(t *testing.T) {
	t.Parallel()
	want := bent(cleanLayout(t)).run(t).particles()
	for _, writer := range []string{"lammps", "ovito", "moltemplate"} {
		t.Run(writer, func(t *testing.T) {
			compare(t, bent(read(t, "../testdata/layouts/"+writer+".data")).run(t).particles(), want, 1e-13)
		})
	}
	random := rand.New(rand.NewPCG(1, 7))
	for _, ranks := range []int{0, 0, 0, 0, 0, 3} {
		compare(t, bent(shuffledLayout(cleanLayout(t), random)).on(ranks).run(t).particles(), want, 1e-12)
	}
}

// The file's x, y and z are the clean one's z, x and y.
func TestATurnedBoxReadsAsTheUprightOne(t *testing.T) {
	t.Parallel()
	blocks := strings.Split(strings.TrimSpace(cleanLayout(t)), "\n\n")
	blocks[2] = "0 10.5 0 avec\n0 0 10.5 bvec\n10.5 0 0 cvec\n-5 -5 -5 abc origin"
	for k := 3; k < len(blocks); k += 2 {
		var lines []string
		for _, row := range numberRows(blocks[k+1]) {
			for _, at := range map[string][]int{"Atoms": {2}, "Velocities": {1, 4}}[blocks[k]] {
				row[at], row[at+1], row[at+2] = row[at+2], row[at], row[at+1]
			}
			if blocks[k] == "Ellipsoids" {
				*(*geom.Quat)(row[4:]) = geom.Quat{0.5, 0.5, 0.5, 0.5}.Mul(geom.Quat(row[4:]))
			}
			lines = append(lines, strings.Trim(fmt.Sprint(row), "[]"))
		}
		blocks[k+1] = strings.Join(lines, "\n")
	}
	compare(t, bent(strings.Join(blocks, "\n\n")).run(t).particles(), bent(cleanLayout(t)).run(t).particles(), 1e-12)
}

func TestMistakesInDataFilesGetTheLineAndTheCause(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"-5 5.5 ylo", "−5 5.5 ylo", `d:12: .*typographic dash`},
		{"1.75 0.25", "1,75 0,25", `d:36: .*decimal point`},
		{"1 100.5", "1 “100.5”", `d:27: .*typographic quote`},
		{"5 2 0.25", "4 2 0.25", `d:39: atom ID 4 appears twice`},
		{"5 -1 0", "4 -1 0", `d:47: atom ID 4 appears twice`},
		{"2 2.5\n", "1 2.5\n", `d:18: there is a second line for type 1`},
		{"2 0.5 1.25", "1 0.5 1.25", `d:23: there is a second line for type 1`},
		{"0.5 0 0 0 2.5", "0.5 0 0 1 2.5", `d:39: atom 5 has its ellipsoid flag set, but no entry`},
		{"3 1 1 2.5 0.5", "3 1 1e-200 1e-200 0.5", `d:52: .*mass that is out of range`},
		{"2 ellipsoids", "3 ellipsoids", `d:54: the Ellipsoids section ends after 2 lines`},
		{"3 bonds", "2 bonds", `d:58: the Bonds section has more than the 2 lines`},
		{"2 atom types", "3 atom types", `d:20: the Masses section ends after 2 lines`},
		{"3 1 3 4", "3 1 3 9", `d:58: the bond names atom 9`},
		{"1 angles", "1 angles\n2 impropers", `d:63: the file has no Impropers section`},
		{"Masses", "Atom Type Labels\n1 C\n2 C\nMasses", `d:17: the label "C" already belongs to type 1`},
		{"Masses", "Atom Type Labels\n1 C\n1 H\nMasses", `d:17: there is a second line for type 1`},
		{"Masses", "Atom Type Labels\n1 C\n2 2H\nMasses", `d:17: "2H" cannot be a type label`},
		{"Bond Coeffs", "Atom Type Labels\n1 C\n2 H\nBond Coeffs",
			`d:25: the Atom Type Labels section must come before`},
		{"2 2.5\n", "H 2.5\n", `d:18: no atom type has the label "H"`},
		{"2 1 2 3", "2 CH 2 3", `d:57: no bond type has the label "CH"`},
		{"-5 5.5 zlo zhi", "0 0 9 cvec", `d:13: the box is given both by bounds and by edge vectors`},
		{"-5 5.5 xlo xhi\n-5 5.5 ylo yhi\n-5 5.5 zlo zhi", "0 9 0 avec\n9 0 0 bvec",
			`d:12: avec, bvec and cvec must .* be right-handed`},
		{"-5 5.5 xlo xhi\n-5 5.5 ylo yhi\n-5 5.5 zlo zhi", "0 9 0 avec",
			`d:11: avec, bvec and cvec must span a volume`},
		{"Atoms\n\n1 ", "Atoms  # full\n\n1 1 ", `d:35: .*the file is for atom_style full`},
		{"1.75 0.25 0.125 1 -0.25 0 2.5", "11.75 0.25 0.125 1 -0.25 0 2.5 2147483647 0 0",
			`d:36: the image flag of atom 2 is out of range`},
		{"2 atom types", "2001 atom types", `d:7: .*2001 is not within 0 to 2000`},
		{"1 bond types", "9999999 bond types", `d:8: .*not within 0 to 1048576`},
		{"5 atoms", "5000000000000 atoms", `5e\+12 particles are too many`},
		{"5 atoms", fmt.Sprint(host.Memory()/200, " atoms"), `\S+ particles are too many`},
		{"A bent", strings.Repeat("x", 1<<20), `d:1: the line is longer`},
	} {
		bent(strings.Replace(cleanLayout(t), c[0], c[1], 1)).refused(t, "in:5: read_data: "+c[2])
	}
}

func TestASecondDataFileMayLinkToTheFirstButNotRepeatItsIDs(t *testing.T) {
	t.Parallel()
	const second = `more
1 atoms
1 bonds
2 atom types
1 bond types
-5 5 xlo xhi
-5 5 ylo yhi
-5 5 zlo zhi
Atoms
%d 2 4.5 2 0.25 1 0 0 1
Bonds
1 1 4 %[1]d
`
	adding := func(how string, id, ranks int) job {
		j := bent(cleanLayout(t)).on(ranks)
		j.files["in"] += "read_data more add " + how + "\nrun 0"
		j.files["more"] = fmt.Sprintf(second, id)
		return j
	}
	compare(t, adding("merge", 6, 3).run(t).tables(), adding("merge", 6, 0).run(t).tables(), 1e-12)
	adding("merge", 5, 3).refused(t, `more:10: atom ID 5 is already in use`)
	adding("2 0", 1, 0).refused(t, `more:10: atom ID 3 is already in use`)
}

func TestLimitsRefuseAtOnce(t *testing.T) {
	t.Parallel()
	chain := func(length int, definition string) string {
		return fmt.Sprintf("variable i loop %d\nlabel l\nvariable v$i %s\nnext i\njump SELF l\n", length, definition)
	}
	for _, c := range [][2]string{
		{"include in", `nested deeper than the limit of 64`},
		{"print $(" + strings.Repeat("(", 201) + "1" + strings.Repeat(")", 202), `nested deeper than the limit of 200`},
		{chain(201, "equal v_v$(v_i+1)") + "print ${v1}", `variables are nested deeper than the limit of 200`},
		{chain(60, "equal v_v$(v_i+1)+v_v$(v_i+1)+0."+strings.Repeat("0", 99)) + "variable v61 equal 1\nprint ${v1}",
			`formula is longer than the limit`},
		{melt + chain(60, "atom v_v$(v_i+1)+v_v$(v_i+1)") + "variable v61 atom x\nset group all vx v_v1",
			`more operations than the limit of 10000`},
		{"print " + strings.Repeat("x", 1<<20), `in:1: the line is longer than the limit`},
		{"print $(logfreq2(1,2000000000,2))", `more than the limit of 1000000`},
		{"region r block 0 1 0 1 0 1\ncreate_box 2001 r", `not within 1 to 2000`},
		{`lattice sc 1
region r block 0 900 0 900 0 900
create_box 1 r
create_atoms 1 box`, `particles are too many`},
		{`lattice sc 1
region r block 0 1e5 0 1e5 0 1e5
create_box 1 r
region a sphere 9 9 9 1
region b sphere 9e4 9e4 9e4 1
region u union 2 a b
create_atoms 1 region u`, `lattice sites; the limit`},
		{melt + "create_atoms 1 random 2000000000 1 NULL", `particles are too many`},
		{melt + "compute r all rdf 1000001", `not within 1 to 1000000`},
		{melt + "compute r all rdf 1000000" + strings.Repeat(" 1 1", 40), `more than the limit of 67108864 sums`},
		{melt + "fix a all ave/histo 1 1 1 0 1 1000001 vx mode vector", `not within 1 to 1000000`},
		{melt + "fix a all ave/correlate 1 1000001 2000000 c_thermo_temp", `not within 1 to 1000000`},
		{melt + "fix a all ave/time 1 1 1 c_thermo_temp ave window 1000001", `not within 1 to 1000000`},
		{melt + "compute c all chunk/atom bin/2d x lower 1e-4 y lower 1e-4\nfix a all ave/chunk 1 1 1 c vx\nrun 1",
			`limit of 16777216`},
		{melt + "compute c all chunk/atom bin/2d x lower 1e-3 y lower 1e-3\nfix a all ave/chunk 1 1 1 c vx vy vz fx\n" +
			"run 1", `more than the limit of 67108864 sums`},
	} {
		script(c[0]).refused(t, c[1])
	}
}

func TestAHugeBoxNeedsNoMoreThanASmallOne(t *testing.T) {
	t.Parallel()
	droplet := func(box, backend string) result {
		return script("region box " + box + `
create_box 1 box
lattice fcc 0.8
region drop sphere 9 9 9 4.1
create_atoms 1 region drop
mass 1 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
delete_atoms overlap 0.5 all all
fix 1 all nve
thermo_style custom step atoms pe ke
run 10`).with("--backend " + backend).run(t)
	}
	megabytes := func(r result) float64 {
		return numberRows(regexp.MustCompile(`allocation.*\| (\S+) Mbytes`).FindStringSubmatch(r.output)[1])[0][0]
	}
	for _, backend := range slices.Compact(backends(t)) {
		small := droplet("block 0 30 0 30 0 30", backend)
		for _, box := range []string{"block 0 1e8 0 1e8 0 1e8", "prism -1e6 1e6 -1e6 1e6 -1e6 1e6 1e5 0 0"} {
			huge := droplet(box, backend)
			if compare(t, huge.tables(), small.tables(), 1e-5); megabytes(huge) > 2*megabytes(small) {
				t.Errorf("%s on %s takes %g MB, and a small box %g", box, backend, megabytes(huge), megabytes(small))
			}
		}
	}
}
