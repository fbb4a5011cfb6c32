package tests

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// measured returns the rows of the file out.
func (r result) measured() [][]float64 { return numberRows(r.file("out")) }

func TestKernelsAndTheHostAgreeOnFormulas(t *testing.T) {
	t.Parallel()
	text := melt + "group some id 1:256:3\nregion ball sphere 2 2 2 1.5\ncompute p all property/atom xu ys iz\n"
	var names []string
	for k, f := range strings.Fields(
		`-vx !(id%2) vx^2 mass^vx sqrt(id) exp(vx) ln(id) log(id) abs(vx) sin(x) cos(x)
		tan(vx/9) asin(vx/9) acos(vx/9) atan(vx)
		ceil(vx) floor(vx) round(vx) sign(vx) x+y x-y x*fy x/id atan2(vx,vy)
		id>9||id%2 id>=9|^id%2 id<9&&id%2 id==3 id!=3 id<=3 ternary(id%2,x,y)
		gmask(some) rmask(ball) grmask(some,ball) c_p[1] c_p[2] c_p[3] type*step+xcm(some,x,ball)`) {
		text += fmt.Sprintf("variable v%d atom (%s)*(1+id/256)\ncompute c%[1]d all reduce ave v_v%[1]d\n", k, f)
		names = append(names, fmt.Sprintf("$(c_c%d)", k))
	}
	line := `"` + strings.Join(names, " ") + `"`
	text += "run 19\nfix p all print 20 " + line + " file out\nrun 1\nprint " + line + " append out\n"
	for _, backend := range backends(t) {
		for precision, tolerance := range map[string]float64{"mixed": 1e-12, "single": 1e-4} {
			rows := script(text).with("--backend " + backend + " --precision " + precision).run(t).measured()
			compare(t, tables{backend + precision: rows[:1]}, tables{backend + precision: rows[1:]}, tolerance)
		}
	}
}

func TestSteadyFormulasLeaveTheHostFree(t *testing.T) {
	t.Parallel()
	const text = melt + `neigh_modify once yes
timestep 0.001
group some id 1:99
fix first all store/state 0 x
compute p all property/atom xu
variable k equal 2*PI
variable f atom v_k*(f_first-c_p)*gmask(some)
fix 2 all addforce v_f 0 0
run 20
run 200`
	for _, backend := range backends(t)[1:] {
		times := script(text).with("--timing-json times --backend " + backend).run(t).file("times")
		waits := regexp.MustCompile(`"device_waits": \d+`).FindAllString(times, -1)
		if len(waits) != 2 || waits[0] != waits[1] {
			t.Errorf("on %s, a short and a long run have %v", backend, waits)
		}
	}
}

func TestBinSumsAreExactAndRepeatable(t *testing.T) {
	t.Parallel()
	text := strings.Replace(melt, "0 4 0 4 0 4", "0 10 0 10 0 10", 1) + `variable half atom 1+id%2
variable tiny atom -id*2^-900
compute c all chunk/atom v_half
fix 2 all ave/chunk 1 1 1 c v_tiny vx norm none
compute g all rdf 3000 1 1 1 1
run 0
print "$(f_2[1][2]*2^900) $(f_2[2][2]*2^900) $(c_g[3000][3]) $(c_g[3000][5]) $(f_2[1][3])" file out`
	for _, backend := range backends(t) {
		j := script(text).with("--backend " + backend)
		first, second := j.run(t).measured()[0], j.run(t).measured()[0]
		if want := []float64{-2000 * 2001, -2000 * 2000, 54, 54}; !slices.Equal(first, second) ||
			!slices.Equal(first[:2], want[:2]) ||
			math.Abs(first[2]-want[2])+math.Abs(first[3]-want[3]) > 1e-9 {
			t.Errorf("%s gives %v and then %v; want %v", backend, first, second, want)
		}
	}
}

func TestMeasurementsOverSeveralRuns(t *testing.T) {
	const steps = melt + "variable s equal step\n"
	const out = `" file out`
	for name, c := range map[string]struct {
		text string
		want [][]float64
	}{
		"reset within a window": {steps + `fix 2 all ave/time 2 3 10 v_s file out
run 17
reset_timestep 0
run 10
reset_timestep 97
run 13`,
			[][]float64{{10, 8}, {10, 8}, {110, 108}}},
		"reset before any sample": {steps + `run 25
fix 2 all ave/time 1 2 10 v_s file out
reset_timestep 0
run 10`, [][]float64{{10, 9.5}}},
		"soft halt": {steps + `fix 2 all halt 2 v_s > 4
run 50
run 50
print "$(step) $(is_timeout())` + out, [][]float64{{6, 1}}},
		"halt and continue": {steps + `fix 2 all halt 3 v_s > 4 error continue
run 50 every 20 NULL
run 50
print "$(step)` + out, [][]float64{{9}}},
		"new particles": {melt + "compute d all displace/atom\ncreate_atoms 1 single 0.3 0.3 0.3\n" +
			"compute m all reduce max c_d[4]\n" +
			"run 0\nprint \"$(c_m)" + out, [][]float64{{0}}},
		"minimization": {melt + `compute d all msd
fix 2 all store/state 0 id
compute m all reduce sum f_2
thermo_style custom step c_d[4] c_m
displace_atoms all move 0.5 0 0 units box
minimize 0 1e-3 5 50
run 0
print "$(c_d[4]) $(c_m)` + out, [][]float64{{0.25, 128 * 257}}},
		"restart": {melt + `compute d all msd
fix 2 all store/state 0 x
displace_atoms all move 9 0 0 units box
write_restart saved
clear
read_restart saved
` +
			"compute d all msd\nfix 2 all store/state 0 x\nprint \"$(c_d[4]) $(F_2[1])" + out, [][]float64{{81, 0}}},
		"least sizes": {melt + `variable a atom id-9.25
compute m all reduce minabs v_a
compute n all reduce min v_a x replace 2 1
print "$(c_m) $(c_n[2])` + out,
			[][]float64{{0.25, 0}}},
		"spin of a rod": {melt + `group rod id 1 5 9
variable v atom 2*x
velocity rod set 0 v_v 0 units box
print "$(omega(rod,z))` + out, [][]float64{{2}}},
		"limit of chunks": {melt + `variable a atom 10*id
compute c all chunk/atom v_a compress yes limit 3 max
compute m all reduce sum c_c
run 0
print "$(c_c) $(c_m)` + out,
			[][]float64{{3, 6}}},
	} {
		for _, ranks := range []int{0, 2} {
			t.Run(fmt.Sprint(name, "/", ranks), func(t *testing.T) {
				t.Parallel()
				compare(t, tables{"out": script(c.text).on(ranks).run(t).measured()}, tables{"out": c.want}, 1e-6)
			})
		}
	}
}

func TestNoiseDuringARun(t *testing.T) {
	t.Parallel()
	j := script(melt + `variable u atom random(1,3,7)
variable n atom normal(0,2,7)
compute u all reduce ave v_u v_n
compute n all reduce avesq v_n
fix 2 all ave/time 1 100 100 c_u[*] c_n file out
run 100`)
	one := tables{"out": j.run(t).measured()}
	compare(t, one, tables{"out": {{100, 2, 0, 4}}}, 0.05) // four standard errors of 25,600 draws
	compare(t, tables{"out": j.on(3).run(t).measured()}, one, 1e-5)
}

func TestAverageFileLayouts(t *testing.T) {
	t.Parallel()
	r := script(melt + `variable s equal step
variable v vector [1,0.5]
compute c all chunk/atom bin/1d x lower 0.5 units reduced compress yes bound x 0 0.5
fix a all ave/time 1 2 2 v_s file a title1 "# mine" format " %.2f" ave running overwrite
fix b all ave/time 4 1 4 v_v mode vector file b.yaml
fix c all ave/chunk 1 1 4 c mass file c overwrite ave running
fix d all ave/histo 1 1 4 0 8 1 v_s file d start 5
fix e all ave/correlate 4 2 4 v_s file e start 4
fix f all print 4 "${v}" file f screen no
run 4`).run(t)
	for name, want := range map[string]string{
		"a": `^# mine\n# TimeStep v_s\n4 2.50\n$`,
		"b.yaml": `^# Time-averaged data for fix b\n# TimeStep Number-of-rows\n# Row v_v\n` +
			`---\nkeywords: \['v_v', \]\ndata:\n  0:\n  - \[1, \]\n  - \[0.5, \]\n  4:\n`,
		"c": `^# Chunk-averaged data for fix c and group all\n# Timestep Number-of-chunks Total-count\n` +
			`# Chunk OrigID Coord1 Ncount mass\n4 1 \d+\n  1 1 0.25 \S+ 1\n$`,
		"d": `^# Histogrammed data for fix d\n` +
			`# TimeStep Number-of-bins Total-counts Missing-counts Min-value Max-value\n` +
			`# Bin Coord Count Count/Total\n$`,
		"e": `^# Time-correlated data for fix e\n# Timestep Number-of-time-windows\n` +
			`# Index TimeDelta Ncount v_s\*v_s\n4 2\n1 0 1 16\n2 4 0 0.0\n$`,
		"f": `^# Fix print output for fix f\n\[1,0.5\]\n\[1,0.5\]\n$`,
	} {
		contains(t, r.file(name), want)
	}
}

func TestBadMeasurements(t *testing.T) {
	t.Parallel()
	const mean = "fix m all ave/time 1 1 10 c_thermo_temp\n"
	for _, c := range []struct{ text, pattern string }{
		{mean + "thermo 15\nthermo_style custom f_m\nrun 0", `fix m is not computed at a compatible time`},
		{mean + "fix n all ave/time 5 2 10 f_m\nrun 0", `compatible time`},
		{mean + "variable a equal f_m\nfix p all print 3 '$a'\nrun 9", `step 3: .*compatible time`},
		{mean + "thermo_style custom f_m[1]", `fix m does not give a global vector`},
		{"fix m all ave/atom 1 1 10 vx\ndump 1 all custom 4 d f_m\nrun 9", `compatible time`},
		{"fix m all ave/time 3 2 10 c_thermo_temp", `NFREQ must be`},
		{"fix m all ave/time 1 1 1 c_thermo_pe mode vector", `does not give a global vector`},
		{"fix m all ave/time 1 1 1 c_thermo_pe file no/such", `no/such`},
		{"fix m all print 1 a file /dev/full", `no space`},
		{"fix m all ave/chunk 1 1 1 thermo_pe vx", `does not give chunks`},
		{"fix m all ave/histo 1 1 1 0 1 5 vx c_thermo_pe", `both global and per-atom`},
		{"variable a atom 1/(id-200)\nfix m all ave/histo 1 1 1 0 1 5 v_a mode vector\nrun 0", `not finite`},
		{"variable a equal 1\nfix m all halt 2 v_a > 0 error hard\nrun 9", `fix-id m met on step 2`},
		{"compute c all reduce sum c_thermo_pe", `does not give per-atom values`},
		{"compute c all pe/atom\nwrite_dump all custom d c_c", `put a run 0 before`},
		{"run 0\ncompute c all rdf 5 cutoff 4\nprint $(c_c[1][2])", `put a run 0 before`},
		{"compute c all rdf 5\nrun 0\nprint $(c_c[6][2])", `6 is not within 1 to 5`},
		{"compute c all chunk/atom bin/1d x lower 1e-30\nprint $(c_c)", `layers`},
		{"compute c all chunk/atom molecule", `mol needs atom_style bond\|angle`},
		{"variable a atom c_c\ncompute c all chunk/atom v_a\nprint $(c_c)", `refers to itself`},
		{"variable a vector [1,2]\nvariable b vector [1]\nprint $(sum(v_a+v_b))", `lengths 2 and 1`},
		{"variable a vector [1,2]\nprint $(v_a[3])", `3 is not within 1 to 2`},
		{"thermo_style one\nprint $(count(all,nowhere))", `no region "nowhere"`},
		{"print $(stride(5,1,0))", `rising sequence`},
	} {
		for _, ranks := range []int{0, 2} {
			t.Run(fmt.Sprint(c.pattern, "/", ranks), func(t *testing.T) {
				t.Parallel()
				script(melt+c.text).on(ranks).refused(t, c.pattern)
			})
		}
	}
}
