package store

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func keyOf(name string) Key { return Key{Data: bytes.Repeat([]byte(name), 32), Wrapped: name} }

func diary() Schema {
	schema := schemaOf(`CREATE TABLE notes (body BLOB) STRICT; CREATE TABLE "odd name" (id TEXT PRIMARY KEY, a BLOB, b BLOB) STRICT, WITHOUT ROWID`)
	schema.Unwrap = func(name string) ([]byte, error) { return keyOf(name).Data, nil }
	return schema
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func noTerms(*Tx) error { return nil }

const line = "the quokka sleeps"

func newDiary(t *testing.T) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "mesh.db")
	db := open(t, path, diary())
	must(t, db.Write(func(tx *Tx) error {
		return errors.Join(tx.Exec("INSERT INTO notes VALUES (?), (?), (NULL)", Derived(line), Derived(nil)),
			tx.Exec(`INSERT INTO "odd name" VALUES ('x', ?1, ?1)`, Derived(line)))
	}))
	must(t, db.Close())
	return path
}

func readDiary(r Reader) ([]string, error) {
	return All(r, func(row Row) (text string, err error) {
		err = row.Scan(Text(&text))
		return text, err
	}, `SELECT body FROM notes WHERE length(body) > 0 UNION ALL SELECT a FROM "odd name" UNION ALL SELECT b FROM "odd name"`)
}

func wantDiary(t *testing.T, r Reader) {
	t.Helper()
	if got, err := readDiary(r); err != nil || !slices.Equal(got, []string{line, line, line}) {
		t.Errorf("read %q and %v", got, err)
	}
	wantValue(t, r, "SELECT count(*) FROM notes WHERE body IS NULL", 1)
}

func TestAStoreThatIsOpenDuringAConversionIsOfNoMoreUse(t *testing.T) {
	path := newDiary(t)
	for _, key := range []Key{keyOf("a"), keyOf("b"), {}} {
		bystander := open(t, path, diary())
		wantDiary(t, bystander)
		must(t, open(t, path, diary()).Convert(key, noTerms))

		read, readErr := readDiary(bystander)
		_, searchErr := Value[bool](bystander, "SELECT TRUE FROM notes WHERE FALSE")
		writeErr := bystander.Write(func(tx *Tx) error { return tx.Exec("INSERT INTO notes VALUES (?)", Derived(line)) })
		for _, err := range []error{readErr, searchErr, writeErr, bystander.Convert(keyOf("c"), noTerms)} {
			if !errors.Is(err, ErrConverted) || len(read) > 0 || !bystander.Replaced() {
				t.Errorf("to key %q: read %q, and got %v", key.Wrapped, read, err)
			}
		}
	}
	wantDiary(t, open(t, path, diary()))
}

func TestAReadThatBeganBeforeAConversionEndsWell(t *testing.T) {
	path := newDiary(t)
	var got []string
	must(t, Each(open(t, path, diary()), func(row Row) error {
		if got = append(got, ""); len(got) == 1 {
			must(t, open(t, path, diary()).Convert(keyOf("a"), noTerms))
		}
		return row.Scan(Text(&got[len(got)-1]))
	}, `SELECT body FROM notes WHERE length(body) > 0 UNION ALL SELECT a FROM "odd name"`))
	if !slices.Equal(got, []string{line, line}) {
		t.Errorf("read %q", got)
	}
}

func TestAConversionSurvivesBeingKilled(t *testing.T) {
	die := func(*Tx) error {
		self, _ := os.FindProcess(os.Getpid())
		return self.Kill()
	}
	if when, path, isChild := strings.Cut(os.Getenv("DIE"), " "); isChild {
		must(t, open(t, path, diary()).Convert(keyOf("a"), map[string]func(*Tx) error{"during": die, "after": noTerms}[when]))
		must(t, die(nil))
	}
	path := newDiary(t)
	for _, step := range []struct{ when, key string }{{"during", ""}, {"after", "a"}} {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = []string{"DIE=" + step.when + " " + path}
		if out, err := child.CombinedOutput(); err == nil || len(out) > 0 {
			t.Fatalf("the child was not killed: %v: %s", err, out)
		}
		db := open(t, path, diary())
		if wantDiary(t, db); db.Key().Wrapped != step.key {
			t.Errorf("killed %s the transaction, it has the key %q", step.when, db.Key().Wrapped)
		}
		must(t, errors.Join(db.Rewrite(), db.Close()))
	}
	if data, err := os.ReadFile(path); err != nil || bytes.Contains(data, []byte(line)) {
		t.Errorf("plain text outlived the scrub (%v)", err)
	}
}

func TestAlteredDataIsNeitherReadNorConverted(t *testing.T) {
	path := newDiary(t)
	must(t, open(t, path, diary()).Convert(keyOf("a"), noTerms))
	db := open(t, path, diary())
	must(t, db.Write(func(tx *Tx) error { return tx.Exec(`UPDATE "odd name" SET b = substr(b, 2)`) }))
	_, readErr := readDiary(db)
	for _, err := range []error{readErr, db.Convert(Key{}, noTerms)} {
		if err == nil || !strings.Contains(err.Error(), "damaged or was altered") || db.Replaced() {
			t.Errorf("got %v", err)
		}
	}
}
