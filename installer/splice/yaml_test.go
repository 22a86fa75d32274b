package splice

import "testing"

func TestAnItemJoinsAListInYAMLAndLeavesIt(t *testing.T) {
	const item = `- {"n":"x: #y"}`
	for _, c := range []struct{ text, want, index, left string }{
		{"z: 1", "z: 1\na:\n  " + item + "\n", "0", "z: 1\na: []\n"},
		{"a: # none\nz: 1\n", "a: # none\n  " + item + "\nz: 1\n", "0", "a: [] # none\nz: 1\n"},
		{"a: []\n", "a:\n  " + item + "\n", "0", ""},
		{"\ufeffa:\r\n- w\r\n\r\n# next\r\nz: 1\r\n", "\ufeffa:\r\n- w\r\n" + item + "\r\n\r\n# next\r\nz: 1\r\n", "1", ""},
		{"a:\n    -\n      n: |\n        - w\n\n      l:\n      - v\n", "a:\n    -\n      n: |\n        - w\n\n      l:\n      - v\n    " + item + "\n", "1", ""},
		{"%YAML 1.1\n---\nd: &d {m: 1}\na:\n  - <<: *d\n", "%YAML 1.1\n---\nd: &d {m: 1}\na:\n  - <<: *d\n  " + item + "\n", "1", ""},
	} {
		doc, err := Parse(".yaml", []byte(c.text))
		if err == nil {
			err = doc.Append([]string{"a"}, map[string]string{"n": "x: #y"})
		}
		if got := string(doc.Bytes()); err != nil || got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
			continue
		}
		if c.left == "" {
			c.left = c.text
		}
		if err := doc.Remove("a", c.index); err != nil || string(doc.Bytes()) != c.left {
			t.Errorf("%q: removing left %q, %v", c.text, doc.Bytes(), err)
		}
	}
}

func TestAValueInAnItemOfYAMLIsSet(t *testing.T) {
	doc, err := Parse(".yaml", []byte("a:\n  - n: x\n    c: old\n  - w # stays\n"))
	if err == nil {
		err = doc.Set([]string{"a", "0", "c"}, `C:\new`)
	}
	if want := "a:\n  - " + `{"c":"C:\\new","n":"x"}` + "\n  - w # stays\n"; err != nil || string(doc.Bytes()) != want {
		t.Errorf("got %q, %v", doc.Bytes(), err)
	}
}

func TestYAMLOfAnotherFormIsRefused(t *testing.T) {
	for _, text := range []string{"a: [w]", "a: 1", "{z: 1}", "- w", "a: [", "z: 1\n---\ny: 2\n", "l: &l [w]\na: *l\n", "a: &l\n- w\nz: *l\n"} {
		doc, err := Parse(".yaml", []byte(text))
		if err == nil {
			err = doc.Append([]string{"a"}, "x")
		}
		if err == nil || string(doc.Bytes()) != text {
			t.Errorf("%q became %q", text, doc.Bytes())
		}
	}
}
