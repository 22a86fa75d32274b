package memory

import (
	"reflect"
	"slices"
	"testing"

	"mesh/engine/internal/store"
)

func TestColumnsMatchTheSchema(t *testing.T) {
	f := byKeyword(t)
	inSchema, err := store.All(f.db, store.Column[string], "SELECT name FROM pragma_table_info('memories') ORDER BY name")
	check(t, err)

	described := []string{"fingerprint", "standing", "warmth", "unfiled"} // only SQL reads these
	for _, column := range columns {
		described = append(described, column.Name)
	}
	slices.Sort(described)
	want(t, described, inSchema...)
}

func TestEverySharedColumnIsExported(t *testing.T) {
	var m Memory
	for i, column := range SharedColumns() {
		switch field := reflect.ValueOf(column.field(&m)).Elem(); {
		case column.isText():
			column.setText(&m, column.Name)
		case field.Kind() == reflect.String:
			field.SetString(column.Name)
		case field.CanFloat():
			field.SetFloat(float64(i))
		case field.CanInt():
			field.SetInt(int64(i))
		default:
			field.SetBool(true)
		}
	}
	if back := m.record().memory(); !reflect.DeepEqual(back, m) {
		t.Errorf("exported %+v, and imported %+v", m, back)
	}
}

func TestAHiddenMemoryShowsNoText(t *testing.T) {
	m := Memory{ID: "a", Privacy: store.Privacy{LocalOnly: true}}
	blank := m
	for _, column := range SharedColumns() {
		if column.isText() {
			column.setText(&m, "words")
		}
	}
	if shown := m.shownTo(agent); !reflect.DeepEqual(shown, blank) {
		t.Errorf("an agent sees %+v", shown)
	}
}
