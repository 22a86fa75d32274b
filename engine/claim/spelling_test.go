package claim

import "testing"

func TestStyleMakesNoNewText(t *testing.T) {
	for _, p := range [][2]string{
		{"Use pnpm for installs", "  use  PNPM for installs. "},
		{"The API is served from PostgreSQL on Mondays", "the api is served from postgresql on mondays!"},
		{"Never force a push", "NEVER FORCE A PUSH"},
		{"Do not edit src/gen.go", "Do NOT edit src/gen.go."},
		{"Run `make lint`", "run `make lint`."},
		{"The tests need\na database", "The tests need a database"},
		{"数据库在东京", "数据库在东京。"},
	} {
		if !SameText(p[0], p[1]) || !SameText(p[1], p[0]) {
			t.Errorf("%q and %q were taken to differ", p[0], p[1])
		}
	}
}

func TestOneCharacterOfCodeMakesANewText(t *testing.T) {
	for _, p := range [][2]string{
		{"Copy with cp -r", "Copy with cp -R"},
		{"List with ls -la", "List with ls -lA"},
		{"Lint with go vet ./", "Lint with go vet ./..."},
		{"Stage with git add", "Stage with git add ."},
		{"Leave with cd .", "Leave with cd .."},
		{"Quit with :q", "Quit with :q!"},
		{"Call order.save", "Call order.save!"},
		{"Call `save`", "Call `save!`"},
		{"The disk holds 2 Gb", "The disk holds 2 GB"},
		{"the disk holds 2gb", "The disk holds 2GB"},
		{"The limit is 500m", "The limit is 500M"},
		{"The header is userId", "The header is userID"},
		{"Callers use Close", "Callers use close"},
		{"Set PATH first", "Set path first"},
		{"Dates use YYYY-MM-DD", "Dates use yyyy-mm-dd"},
		{"Read docs/README.md", "Read docs/readme.md"},
		{"Sync with rsync src out", "Sync with rsync src/ out"},
		{"Run ./deploy", "Run deploy"},
		{"Retry while n < 3", "Retry while n <= 3"},
		{"Retry while n > 3", "Retry while n >3 !"},
		{"It needs node >18", "It needs node 18"},
		{"The result is items[0]", "The result is items 0"},
		{"The table is `order`", "The table is `orders`"},
		{"We compile C", "We compile C++"},
	} {
		if SameText(p[0], p[1]) {
			t.Errorf("%q and %q were taken for the same", p[0], p[1])
		}
	}
	for _, p := range [][2]string{{`Split on " "`, `Split on "  "`}, {"a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"}} {
		if SameText(p[0], p[1]) {
			t.Errorf("the spacing of %q and %q was ignored", p[0], p[1])
		}
	}
}
