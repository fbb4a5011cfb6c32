package command

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/files"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/mpi"
)

// checker walks a script without taking steps, and goes on after errors.
type checker struct {
	*Session
	disk *files.Rehearsal
	out  io.Writer
	said map[string]bool

	at       statement
	problems int
	ended    bool     // by quit
	lost     []string // IDs and variables whose definitions failed
	shaken   bool     // a command has failed that most others build on
	hidden   int      // failures that may only follow from those

	flow
	skipping
}

type statement struct {
	file string
	line int
	text string
}

// Check writes to out what is wrong with a script, and returns the number of problems. An empty path
// means input. It works on one rank and on the host, and writes no files.
func Check(options Options, path string, input io.Reader, out io.Writer) (int, error) {
	disk, err := files.Rehearse()
	if err != nil {
		return 0, err
	}
	c := &checker{disk: disk, out: out, said: map[string]bool{}, flow: newFlow()}
	options.Disk = files.Disk{Rehearsal: disk}
	// In double, the overlaps that a skipped run would have removed still have finite forces.
	c.precision, options.Device.Precision = options.Device.Precision, gpuaccel.Double
	options.Device.Backend, options.Device.Indices, options.TimingJSON, options.Report = "host", nil, "", ""
	if c.Session, err = NewSession(mpi.Single(), &output.Log{Screen: warnings{c}}, options); err != nil {
		return 0, err
	}
	defer c.Close()
	c.interpreter.Execute, c.runInstead = c.try, c.skipRun
	c.takeOver()
	if path == "" {
		c.walk("standard input", input)
	} else if err := caught(func() { c.walkFile(path) }); err != nil {
		return 0, err
	}
	if c.hidden > 0 {
		fmt.Fprintf(out, "Commands that failed too, perhaps only because of the above: %d\n", c.hidden)
	}
	_, err = fmt.Fprint(out, c.summary())
	return c.problems, err
}

// takeOver wraps the commands that would take steps, touch the disk, or follow results.
func (c *checker) takeOver() {
	for name, instead := range map[string]func(a *args, usual func()){
		"if": c.branch, "jump": c.jump, "label": c.label, "next": c.next, "variable": c.variable, "quit": c.quit,
		"minimize": c.minimize, "rerun": c.rerun, "read_dump": c.readDump, "read_restart": c.readRestart,
		"include":    func(a *args, _ func()) { c.walkFile(must(c.interpreter.Variables.Substitute(a.word()))) },
		"processors": func(_ *args, usual func()) { usual(); clear(c.processors[:]) },
		"balance":    c.balance, "dump_modify": c.dumpModify,
	} {
		wrapped := c.commands[name]
		run := wrapped.run
		wrapped.run = func(s *Session, a *args) { instead(a, func() { run(s, a) }) }
		c.commands[name] = wrapped
	}
}

func (c *checker) walkFile(path string) {
	file := must(c.options.Disk.Open(c.comm, path))
	defer file.Close()
	c.walk(path, file)
}

func (c *checker) walk(name string, input io.Reader) {
	outer := c.at
	defer func() { c.at = outer }()
	err := c.interpreter.Walk(name, input, func(file string, line int, text string) bool {
		c.at = statement{file, line, text}
		if err := c.interpreter.Command(text); err != nil {
			words := script.Words(text)
			c.judge(withNearest(err, ""), words)
			c.vet(words, err)
		}
		return !c.ended
	})
	if placed := (*script.Error)(nil); errors.As(err, &placed) {
		c.at = statement{file: placed.File, line: placed.Line}
		c.problem(placed.Err)
	}
}

func (c *checker) say(kind, text string) (fresh bool) {
	text = fmt.Sprintf("%s:%d: %s: %s\n", c.at.file, c.at.line, kind, text)
	if fresh = !c.said[text]; fresh {
		c.said[text] = true
		fmt.Fprint(c.out, text)
	}
	return fresh
}

func (c *checker) note(format string, values ...any) { c.say("note", fmt.Sprintf(format, values...)) }

func (c *checker) problem(err error) {
	if c.say("error", err.Error()) {
		c.problems++
	}
}

// warnings passes on those of the screen output, and drops the rest.
type warnings struct{ *checker }

func (w warnings) Write(text []byte) (int, error) {
	if warning, ok := strings.CutPrefix(string(text), "WARNING: "); ok && !w.shaken {
		w.say("warning", strings.TrimSpace(warning))
	}
	return len(text), nil
}

// try runs a command. After a name that we lack, it tries without it, to find the command's other faults.
func (c *checker) try(words []string) error {
	err := c.attempt(words)
	first := err
	var name unknownName
	for tries := len(words); tries > 0 && errors.As(err, &name) && slices.Contains(words, name.word); tries-- {
		c.problem(err)
		mended := without(name, slices.Clone(words))
		if mended == nil {
			break
		}
		words = mended
		err = c.attempt(words)
	}
	if errors.As(first, new(unknownName)) && err != nil && !errors.As(err, &name) {
		err = first // the second fault may come from our guess
	}
	if err != nil {
		c.judge(err, words)
	}
	return nil
}

// without corrects or removes an unknown name, or returns nil if nothing sensible would be left.
func without(name unknownName, words []string) []string {
	at := slices.Index(words, name.word)
	switch {
	case isTypo(name.word, name.known) && !strings.Contains(name.word, "/"): // with a slash, it is more likely a sibling style
		return slices.Replace(words, at, at+1, name.nearest)
	case regexp.MustCompile(`thermo keyword|per-atom attribute`).MatchString(name.Error()):
		return slices.Delete(words, at, at+1)
	case strings.Contains(name.Error(), "unsupported keyword"):
		end := at + 1 // of its values
		for end < len(words) && !slices.Contains(name.known, words[end]) && !isTypo(words[end], name.known) {
			end++
		}
		return slices.Delete(words, at, end)
	}
	return nil
}

func (c *checker) attempt(words []string) (err error) {
	if c.shaken {
		defer func() {
			if r := recover(); r != nil { // commands expect that none before them has failed
				err = fmt.Errorf("%v", r)
			}
		}()
		if c.system == nil && c.commands[words[0]].when == afterBox {
			c.standInBox()
		}
	}
	return c.execute(slices.Clone(words))
}

// standInBox lets the commands after a box that failed show their own faults.
func (c *checker) standInBox() {
	const types = 16
	c.makeBox(geom.Box{Lo: geom.Vec3{-10, -10, -1}, Hi: geom.Vec3{10, 10, 1}}, types)
	c.system.TypeMass = slices.Repeat([]float64{1}, types)
}

// judge reports a failure, unless an earlier one or a skipped run may be its cause.
func (c *checker) judge(err error, words []string) {
	c.lastFailure, words = c.tick(), append(slices.Clone(words), "", "")
	matches := func(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }
	message := err.Error()
	certain := matches(`unsupported|argument is missing`, message) || errors.As(err, new(*fs.PathError))
	switch {
	case slices.ContainsFunc(c.lost, func(id string) bool { return matches(`("|\b[cfv]_)`+regexp.QuoteMeta(id)+`\b`, message) }) && !matches("unsupported", message),
		c.shaken && !certain:
		c.hidden++
	case c.runs > 0 && !certain && !matches(`there is no|not defined|does not give`, message) &&
		(c.usesResults(c.at.text) || matches(`not finite|temperature.* zero`, message)):
		c.note("not checked, since it depends on the results of a run: %v", err)
		if words[0] == "if" {
			c.lastGuess = c.tick()
		}
	default:
		c.problem(err)
	}
	if matches(`^(fix|compute|dump|region|group|variable)$`, words[0]) && words[1] != "" {
		c.lost = append(c.lost, words[1])
	} else if matches(`^(read_|create_|units|lattice|mass|set|include|dimension|boundary|change_box|replicate|(atom|pair|bond|angle|dihedral)_(style|coeff))`, words[0]) {
		c.shaken = c.shaken || c.problems > 0 || c.system == nil
	}
}

// vet looks up the name and style of a command that is not run, unless its failure has named them.
func (c *checker) vet(words []string, failure error) {
	if len(words) == 0 || strings.Contains(words[0], "$") || errors.As(failure, new(unknownName)) {
		return
	}
	style := ""
	if len(words) > 3 && !strings.Contains(words[3], "$") {
		_ = caught(func() { style = c.style(&args{words: words[3:]}) }) // a suffix is never refused on the host
	}
	if _, err := Help(words[0], style); err != nil {
		c.problem(err)
	}
}
