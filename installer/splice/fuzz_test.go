package splice

import "testing"

// An edit either holds in the file that it leaves, or is refused and changes nothing.
func FuzzEdits(f *testing.F) {
	for _, seed := range []string{"", "// {}", `{"a": {"b": ["w"], "c": 1}} // end`, "\ufeff{\r\n \"a\": {\"b\": [\r\n  1, /* x */\r\n ]},\r\n}",
		"['a'] # ours\r\n  c = 1\r\n[d]\r\n", "a = { c = 1, b = [] }", "a.b = [\n  'w' # why\n]", "[[a.b]]\nz = '''\n[a]\n'''\n[a.c.d]\n",
		"l:\n- w\n- n: 1\nz: 1", "l: []\r\n", "? l\n: - w\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{".json", ".toml", ".yaml"} {
			for _, edit := range []struct {
				do    func(*Doc) error
				holds func(*Doc) bool
			}{
				{func(d *Doc) error { return d.Set([]string{"a", "c"}, "x") }, func(d *Doc) bool { return d.Get("a", "c") == "x" }},
				{func(d *Doc) error { return d.Append([]string{"a", "b"}, "x") }, func(d *Doc) bool { return d.Get("a", "b") != nil }},
				{func(d *Doc) error { return d.Remove("a", "c") }, func(d *Doc) bool { return d.Get("a", "c") == nil }},
				{func(d *Doc) error { return d.Append([]string{"l"}, "x") }, func(d *Doc) bool { return d.Get("l") != nil }},
				{func(d *Doc) error { return d.Remove("l", "0") }, func(*Doc) bool { return true }},
				{func(d *Doc) error { return d.Remove("a", "b", "0") }, func(*Doc) bool { return true }},
			} {
				doc, err := Parse(name, []byte(text))
				if err != nil {
					break
				}
				if err := edit.do(doc); err != nil {
					if string(doc.Bytes()) != text {
						t.Fatalf("%s: %v, but %q became %q", name, err, text, doc.Bytes())
					}
				} else if again, err := Parse(name, doc.Bytes()); err != nil || !edit.holds(again) {
					t.Fatalf("%s: %q became %q (%v)", name, text, doc.Bytes(), err)
				}
			}
		}
	})
}
