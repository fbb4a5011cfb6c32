package tests

import (
	"encoding/base64"
	"html"
	"image/png"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func hasFrame(t *testing.T, page string) {
	t.Helper()
	_, encoded, _ := strings.Cut(html.UnescapeString(page), "data:image/png;base64,")
	encoded, _, _ = strings.Cut(encoded, `"`)
	frame, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if testenv.Must(t, err); frame.At(0, 0) == frame.At(frame.Bounds().Dx()/2, frame.Bounds().Dy()/2) {
		t.Error("the frame is blank")
	}
}

func TestReportPage(t *testing.T) {
	t.Parallel()
	page := script(melt + `variable twice equal 2*step
thermo_style custom step temp v_twice atoms
thermo_modify colname 2 "<script>alert(1)</script>"
thermo 1
run 20
run 2500`).on(2).with("--report run.html").run(t).file("run.html")
	contains(t, page, "<b>&lt;script&gt;alert", `<b>v_twice</b><small>last 5040, min 0, max 5040<`,
		`<path d="M64.0 170.9L[^"]*L400.0 19.1"`, "Constant: Atoms = 256",
		"Last frame, step 2520", `(?s)Rank 0 on .*<rect class="Pair" x="0.000%".*Rank 1 on .*<rect class="Comm"`)
	hasFrame(t, page)
	markup := regexp.MustCompile(`base64,[^"]*`).ReplaceAllString(page, "")
	if regexp.MustCompile(`<script|href=|url\(|src="[^d]|NaN|ZgotmplZ`).MatchString(markup) {
		t.Errorf("the page is broken, or needs more than itself:\n%s", page)
	}
}

func TestReportPageOfAJobThatFails(t *testing.T) {
	t.Parallel()
	failed := script(melt + "run 10\n<b>bold").on(2).with("--report run.html").start(t).file("run.html")
	contains(t, failed, `did not finish: in:11: unsupported command &#34;&lt;b&gt;bold`, "<b>Temp</b>", "Rank 1 on")
	hasFrame(t, failed)
	stopped, step := script(melt+forever).on(2).
		with("--report run.html").piped(t).until("Press").interrupt(1, syscall.SIGTERM)
	contains(t, stopped.file("run.html"), "did not finish: interrupted by SIGTERM", "Last frame, step "+step)
	for _, ranks := range []int{0, 2} {
		contains(t, script(melt+"timestep 1e6\nrun 100").on(ranks).with("--report run.html").start(t).file("run.html"),
			"did not finish: in:11: run: ", "There is none to draw")
	}
	contains(t, script("bogus").with("--report run.html").start(t).file("run.html"), "There is none to draw")
	script(melt+forever).on(2).with("--report nowhere/run.html").refused(t, "nowhere/run.html")
}
