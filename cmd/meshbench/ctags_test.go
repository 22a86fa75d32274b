package main

import (
	"reflect"
	"testing"
)

func TestCompareMatchesEachSymbolOnce(t *testing.T) {
	at := func(language, file, name string, line int) definition {
		return definition{Language: language, File: file, Name: name, Line: line}
	}
	overload, far, generated := at("C++", "a.cc", "put", 11), at("C++", "a.cc", "get", 20), at("C++", "made.cc", "put", 10)
	got := compare(
		[]definition{at("C++", "a.cc", "put", 10), overload, far, far, at("C++", "a.cc", "operator ==", 30), generated, at("C++", "b.h", "f", 1)},
		[]definition{at("C++", "a.cc", "put", 10), at("C++", "a.cc", "get", 24), at("C++", "a.cc", "operator==", 33), at("C", "b.h", "f", 1)},
	)
	want := map[string]coverage{"C": {total: 1}, "C++": {total: 5, missed: []definition{overload, far, generated}, unseen: 1}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
