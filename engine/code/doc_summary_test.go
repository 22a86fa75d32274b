package code

import "testing"

func TestWithoutParameters(t *testing.T) {
	for _, test := range []struct{ style, doc, want string }{
		{"Sphinx", "Add the tax.\n:param net: the price\n:return: the sum", "Add the tax.\n"},
		{"Javadoc", "Add the tax.\n@param net the price", "Add the tax.\n"},
		{"Doxygen", "Add the tax.\n\\return the sum", "Add the tax.\n"},
		{"Google", "Add the tax.\nArgs:\n    net: the price", "Add the tax.\n"},
		{"NumPy", "Add the tax.\nParameters\n----------\nnet : int", "Add the tax.\n"},
		{"tags alone", ":return: the tax", ":return: the tax"},
		{"a sentence", "Add the tax.\nReturns the sum, as @param says.", "Add the tax.\nReturns the sum, as @param says."},
	} {
		expect(t, test.style, withoutParameters(test.doc), test.want)
	}
}
