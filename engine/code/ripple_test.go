package code

import "testing"

func TestStemOf(t *testing.T) {
	for _, file := range []string{
		"Cart.go", "Cart_test.go", "tests/test_Cart.py", "Cart.spec.tsx", "src/test/CartTest.java", "spec/Cart_spec.rb", "test/test-Cart.c",
	} {
		if got := stemOf(file); got != "Cart" {
			t.Errorf("%s: got %q", file, got)
		}
	}
}
