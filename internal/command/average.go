package command

import (
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/average"
	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/formula"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/system"
)

func averageStyles() []fixStyle {
	return []fixStyle{
		{"ave/time NEVERY NREPEAT NFREQ INPUT... [KEYWORD VALUES]...", aveTime, `Averages global values: 'c_ID', 'f_ID' or 'v_name', with or without indices.
Keywords: 'mode scalar|vector', 'ave one|running|window M', 'start STEP', 'off INPUT', 'format FORMAT', and those of files:
'file NAME', 'append NAME', 'overwrite', 'title1', 'title2', 'title3'. A name that ends in '.yaml' gives YAML.
In every 'ave' style, a window that 'reset_timestep' or a minimization breaks is dropped.`},
		{"ave/chunk NEVERY NREPEAT NFREQ CHUNK-ID INPUT... [KEYWORD VALUES]...", aveChunk, `Averages 'vx vy vz fx fy fz mass density/number density/mass temp', or per-atom references, in each chunk.
Keywords: 'norm all|sample|none', 'ave', 'bias TEMP-ID', 'adof N', 'cdof N', 'format', and those of files.`},
		{"ave/atom NEVERY NREPEAT NFREQ INPUT...", func(d definition) fix.Fix {
			schedule := d.schedule()
			schedule.Inputs = d.inputs(nil, compute.PerAtomValues)
			return must(average.NewAtom(schedule, d.group))
		}, `Averages per-atom values over time.`},
		{"ave/histo|ave/histo/weight NEVERY NREPEAT NFREQ LO HI BINS INPUT... [KEYWORD VALUES]...", aveHisto, `A histogram of global or per-atom values. With 'weight', the second input weighs the first.
Keywords: 'mode scalar|vector', 'kind auto|global|peratom', 'beyond ignore|end|extra', 'ave', 'start', and those of files.`},
		{"ave/correlate NEVERY NREPEAT NFREQ INPUT... [KEYWORD VALUES]...", aveCorrelate, `Correlates global values over NREPEAT lags.
Keywords: 'type auto|upper|lower|auto/upper|auto/lower|full|first', 'ave one|running', 'start', 'prefactor VALUE', and those of files.`},
		{"store/state N INPUT... [com yes|no]", storeState, `Keeps attributes or per-atom references: as they are now, and again every N steps unless N is 0.`},
		{"vector N INPUT... [nmax LENGTH]", fixVector, `Collects global values every N steps.`},
		{"print N|v_name TEXT [KEYWORD VALUE]...", fixPrint, `Prints the text, with its variables replaced. Keywords: 'file NAME', 'append NAME', 'screen yes|no', 'title TEXT'.`},
		{"halt N v_name|tlimit OPERATOR VALUE [KEYWORD VALUE]...", fixHalt, `Ends the run if the test holds on a multiple of N. Keywords: 'error hard|soft|continue', 'message yes|no', 'universe yes|no' (no effect).
After 'soft', the default, later runs are skipped until 'timer timeout'.`},
	}
}

func (d definition) stepCount() int64 { return int64(d.atLeast(1)) }

func (d definition) schedule() average.Schedule {
	s := average.Schedule{Scope: d.scope, Every: d.stepCount(), Repeat: d.stepCount(), Frequency: d.stepCount()}
	if s.Frequency%s.Every != 0 || s.Repeat*s.Every > s.Frequency {
		refuse("NFREQ must be a multiple of NEVERY, and at least NEVERY times NREPEAT")
	}
	return s
}

// withFile adds the keywords of files to some others.
func (d definition) withFile(f *average.File, others map[string]func()) map[string]func() {
	keywords := map[string]func(){
		"file":      func() { f.Path, f.Append = d.word(), false },
		"append":    func() { f.Path, f.Append = d.word(), true },
		"overwrite": func() { f.Overwrite = true },
		"title1":    func() { f.Titles[0] = new(d.word()) },
		"title2":    func() { f.Titles[1] = new(d.word()) },
		"title3":    func() { f.Titles[2] = new(d.word()) },
	}
	maps.Copy(keywords, others)
	return keywords
}

func (d definition) history(h *average.History) func() {
	h.Length = 1
	return func() {
		switch d.choice("one", "running", "window") {
		case "one":
			h.Length = 1
		case "running":
			h.Length = 0
		default:
			h.Length = d.rowCount()
		}
	}
}

// globalInputs expands wildcards over elements in mode scalar, and over columns in mode vector.
func (d definition) globalInputs(words []string, vectors bool) []string {
	kind := compute.AVector
	if vectors {
		kind = compute.AnArray
	}
	words = must(d.scope.ExpandOver(words, kind))
	for _, word := range words {
		if name, ok := strings.CutPrefix(word, "v_"); ok {
			name, _, indexed := strings.Cut(name, "[")
			d.requireVariable(name, vectors || indexed)
		}
	}
	return words
}

func (d definition) requireVariable(name string, vector bool) {
	if style := d.scope.Variables.Style(name); style == "" {
		refuse("variable %q is not defined", name)
	} else if style == "atom" || vector != (style == "vector") {
		refuse("variable %s has style %s, which does not fit here", name, style)
	}
}

func aveTime(d definition) fix.Fix {
	f := &average.Time{Schedule: d.schedule(), Off: map[int]bool{}, Format: average.UsualFormat()}
	keywords := d.withFile(&f.File, map[string]func(){
		"mode":   func() { f.Vectors = d.choice("scalar", "vector") == "vector" },
		"ave":    d.history(&f.History),
		"start":  func() { f.Start = d.step() },
		"off":    func() { f.Off[d.atLeast(1)-1] = true },
		"format": func() { f.Format = must(cformat.ParseFloat(d.word())) },
	})
	words := d.wordsBefore(keywords)
	d.keywords(keywords)
	f.Inputs = d.globalInputs(words, f.Vectors)
	for k := range f.Off {
		if k >= len(f.Inputs) {
			refuse("off must name one of the %d inputs", len(f.Inputs))
		}
	}
	check(f.Begin(d.id))
	return f
}

func aveChunk(d definition) fix.Fix {
	f := &average.Chunk{Schedule: d.schedule(), Compute: d.word(), Group: d.group, Norm: "all", AtomFreedom: float64(d.dimension), Format: average.UsualFormat()}
	keywords := d.withFile(&f.File, map[string]func(){
		"norm":   func() { f.Norm = d.choice("all", "sample", "none") },
		"ave":    d.history(&f.History),
		"adof":   func() { f.AtomFreedom = d.float() },
		"cdof":   func() { f.ChunkFreedom = d.float() },
		"format": func() { f.Format = must(cformat.ParseFloat(d.word())) },
		"bias": func() {
			if f.Velocities.Temperature = d.temperatureOf(d.word()); !must(f.Velocities.Temperature()).Biased() {
				refuse("the bias must come from a temperature that has one")
			}
		},
	})
	f.Inputs = d.inputs(keywords, compute.PerAtomValues)
	d.keywords(keywords)
	group := "all"
	if d.group != system.All {
		group = d.system.Groups.Names()[bits.TrailingZeros32(uint32(d.group))]
	}
	check(f.Begin(d.id, group))
	return f
}

func aveHisto(d definition) fix.Fix {
	f := &average.Histogram{Schedule: d.schedule(), Lo: d.float(), Hi: d.float(), Bins: d.rowCount(), Group: d.group, Beyond: "ignore", Weighted: d.style != "ave/histo"}
	kind := "auto"
	keywords := d.withFile(&f.File, map[string]func(){
		"mode":   func() { f.Vectors = d.choice("scalar", "vector") == "vector" },
		"kind":   func() { kind = d.choice("auto", "global", "peratom") },
		"beyond": func() { f.Beyond = d.choice("ignore", "end", "extra") },
		"ave":    d.history(&f.History),
		"start":  func() { f.Start = d.step() },
	})
	words := d.wordsBefore(keywords)
	d.keywords(keywords)
	if f.PerAtom = kind == "peratom" || kind == "auto" && !slices.ContainsFunc(words, d.scope.IsGlobal); f.PerAtom {
		f.Inputs = must(d.scope.ExpandOver(words, compute.PerAtomValues))
	} else {
		f.Inputs = d.globalInputs(words, f.Vectors)
	}
	switch {
	case kind == "auto" && !f.PerAtom && slices.ContainsFunc(words, d.scope.IsPerAtom):
		refuse("the inputs have both global and per-atom values; choose with the keyword kind")
	case f.Lo >= f.Hi:
		refuse("LO must be less than HI")
	case f.Weighted && len(f.Inputs) != 2:
		refuse("there must be two inputs: the values and their weights")
	}
	check(f.Begin(d.id))
	if f.PerAtom && !f.Vectors {
		refuse("per-atom inputs need mode vector")
	}
	return f
}

func aveCorrelate(d definition) fix.Fix {
	every := d.stepCount()
	f := &average.Correlate{Schedule: d.everyStep(every), Lags: d.rowCount(), Output: d.stepCount(), Type: "auto", Prefactor: 1}
	keywords := d.withFile(&f.File, map[string]func(){
		"type":      func() { f.Type = d.choice("auto", "upper", "lower", "auto/upper", "auto/lower", "full", "first") },
		"ave":       func() { f.Running = d.choice("one", "running") == "running" },
		"start":     func() { f.Start = d.step() },
		"prefactor": func() { f.Prefactor = d.float() },
	})
	f.Inputs = d.globalInputs(d.wordsBefore(keywords), false)
	d.keywords(keywords)
	if f.Output%every != 0 || !f.Running && int64(f.Lags-1)*every > f.Output {
		refuse("NFREQ must be a multiple of NEVERY, and with ave one at least NEVERY times (NREPEAT - 1)")
	}
	check(formula.CheckBins(f.Lags, 2+len(f.Inputs)*len(f.Inputs)))
	check(f.Begin(d.id))
	return f
}

// everyStep is a schedule of single samples.
func (d definition) everyStep(every int64) average.Schedule {
	return average.Schedule{Scope: d.scope, Every: every, Repeat: 1, Frequency: every}
}

func storeState(d definition) fix.Fix {
	every, fromCentre := d.step(), false
	keywords := map[string]func(){"com": func() { fromCentre = d.flag() }}
	inputs := d.inputs(keywords, compute.PerAtomValues)
	d.keywords(keywords)
	f := must(average.NewState(d.scope, d.group, every, inputs, fromCentre))
	f.SaveAs(d.style + " " + d.id)
	return f
}

func fixVector(d definition) fix.Fix {
	f := &average.Vector{Schedule: d.everyStep(d.stepCount())}
	keywords := map[string]func(){"nmax": func() { f.Most = d.atLeast(1) }}
	f.Inputs = d.globalInputs(d.wordsBefore(keywords), false)
	d.keywords(keywords)
	check(f.Begin())
	return f
}

// logIf reads a flag that says whether a fix writes to the log.
func (d definition) logIf(log **output.Log) func() {
	*log = d.log
	return func() {
		if *log = d.log; !d.flag() {
			*log = nil
		}
	}
}

func fixPrint(d definition) fix.Fix {
	f := &average.Print{Scope: d.scope, Interval: interval(d.args, 1), Text: d.word()}
	file := d.withFile(&f.File, nil)
	d.keywords(map[string]func(){"file": file["file"], "append": file["append"], "title": file["title1"], "screen": d.logIf(&f.Log)})
	check(f.Open(d.system, "# Fix print output for fix "+d.id))
	return f
}

func fixHalt(d definition) fix.Fix {
	f, word := &average.Halt{Scope: d.scope, ID: d.id, Every: d.stepCount(), Error: "soft", SkipLaterRuns: func() { d.timedOut = true }}, "cpu"
	if name, ok := strings.CutPrefix(d.peek(), "v_"); ok {
		d.requireVariable(name, false)
		word = d.word()
	} else if !d.accept("tlimit") {
		refuse("unsupported attribute %q; the choices are tlimit and v_name", d.word())
	}
	if f.Value = must(d.scope.Global(word)).Value; d.accept("|^") {
		limit := d.float()
		f.Condition = func(value float64) bool { return (value == 0) != (limit == 0) }
	} else {
		f.Condition = d.comparison()
	}
	d.keywords(map[string]func(){
		"error":    func() { f.Error = d.choice("hard", "soft", "continue") },
		"message":  d.logIf(&f.Log),
		"universe": func() { d.flag() },
	})
	return f
}
