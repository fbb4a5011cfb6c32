package interp

import (
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

const moleculeScript = "atom_style hybrid full ellipsoid\npair_style lj/cut 2\n" +
	"bond_style harmonic\nangle_style harmonic\n"

// readsOrRefuses runs commands on a file. What it accepts must survive a step, and be written so as to read back.
func readsOrRefuses(t *testing.T, commands, fixes, content string) (readBack bool, err error) {
	s, path := quietSession(t, "host", 1), filepath.Join(t.TempDir(), "file")
	testenv.Must(t, os.WriteFile(path, []byte(content), 0o666))
	file, again := " '"+path+"'", " '"+path+".again'" // the folder of a seed has a # in its name
	if err := s.Run("in", strings.NewReader(commands+file)); err != nil {
		return false, err
	}
	if s.System.Atoms.Types() > 50 || s.System.Box.Volume() < 1 || s.settings.GhostCutoff > 9 || // sound, but slow
		s.Run("in", strings.NewReader(fixes+"pair_style lj/cut 1\npair_coeff * * 1 1\nfix last all nve\nrun 1\n"+
			"write_restart "+os.DevNull+"\nwrite_data"+again+" nocoeff")) != nil {
		return false, nil
	}
	style, faces := strings.Join(s.atomStyle, " "), s.System.Box.Faces
	s.mustRun(t, "clear\natom_style "+style+
		"\nboundary "+string(faces[0][:])+" "+string(faces[1][:])+" "+string(faces[2][:])+"\nread_data"+again)
	return true, nil
}

func FuzzDataFile(f *testing.F) {
	sound := map[string]bool{}
	for _, name := range []string{"layouts/clean", "commands/ovito"} {
		text, err := os.ReadFile("../../testdata/" + name + ".data")
		if err != nil {
			f.Fatal(err)
		}
		sound[string(text)] = true
		testenv.Seed(string(text), 150, func(text string) { f.Add(text) })
	}
	f.Fuzz(func(t *testing.T, text string) {
		readBack, err := readsOrRefuses(t, moleculeScript+"read_data",
			"bond_coeff * 100 1.25\nangle_coeff * 5 120\n", text)
		if sound[text] && !readBack || err != nil && !strings.HasPrefix(err.Error(), "in:5: read_data: ") {
			t.Errorf("read back: %v; error: %v", readBack, err)
		}
	})
}

// FuzzRestartFile seals each file anew, so that damage gets past the checksum.
func FuzzRestartFile(f *testing.F) {
	const prefix = 20 // the magic words and the version
	const fixes = "group a id 1:3\ngroup b id 4 5\nfix 1 b nvt temp 1 1 1\nfix 2 all spring/self 1\n" +
		"fix 3 a rigid/nvt single temp 1 1 1\nfix 4 all balance 1 1 shift x 1 1\n"
	path := filepath.Join(f.TempDir(), "state")
	quietSession(f, "host", 1).mustRun(f, moleculeScript+"read_data ../../testdata/layouts/clean.data\n"+
		"labelmap atom 1 C\n"+fixes+"restart 1 "+path+" "+path+"\nrun 1")
	good, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	end := prefix + 8 + int(binary.LittleEndian.Uint64(good[prefix:]))
	header, particles := string(good[prefix+8:end]), string(good[end:len(good)-sha256.Size])
	testenv.Seed(header, 150, func(header string) { f.Add(header, particles) })
	for at := 3; at < len(particles); at += 20 {
		f.Add(header, particles[:at]+"\x7f"+particles[at+1:])
	}
	f.Fuzz(func(t *testing.T, header, particles string) {
		file := string(binary.LittleEndian.AppendUint64(good[:prefix:prefix], uint64(len(header)))) + header + particles
		sum := sha256.Sum256([]byte(file))
		file += string(sum[:])
		readBack, err := readsOrRefuses(t, "read_restart", fixes+"run 1\n", file)
		if file == string(good) && !readBack || err != nil && strings.Contains(err.Error(), "checksum") {
			t.Errorf("read back: %v; error: %v", readBack, err)
		}
	})
}
