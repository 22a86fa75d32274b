package memory

import (
	"reflect"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Column describes one column of the memories table.
type Column struct {
	Name string
	Kind ColumnKind

	// These say what a teammate's event may put in the column.
	Required bool
	Default  float64           // of a number
	Max      float64           // of a number or a count
	MaxTags  int               // if set, the text is at most so many lines, none longer than a tag
	Valid    func(string) bool // if set, the texts that it takes

	role     role
	field    func(*Memory) any   // points to the column's field
	inRecord func(*Record) any   // points to a field of the same type, if the column is exported
	check    func(*Memory) error // if set, refuses a writer's bad value
}

// ColumnKind is what a column holds.
type ColumnKind int

const (
	TextColumn   ColumnKind = iota // a string of someone's words, which passes the guard and is encrypted
	ListColumn                     // a []string of such words, stored an item to a line
	TypeColumn                     // a Type
	IDColumn                       // a string that Mesh made
	CodeColumn                     // a string that Mesh made and that Valid accepts, or ""
	FlagColumn                     // a bool
	NumberColumn                   // a float64
	CountColumn                    // an integer
	TimeColumn                     // a store.Time
)

// role says who sets a column, and whether teammates get it.
type role int

const (
	local  role = iota // Mesh sets it, and it is not synced
	shared             // Mesh sets it, and it is synced
	input              // a Draft, an Edit or a Record sets it, and it is synced
)

// The parts of columns that are used together.
var (
	inputTexts   = columnsWhere(func(c Column) bool { return c.role == input && c.isText() })
	inputValues  = columnsWhere(func(c Column) bool { return c.role == input && !c.isText() })
	selectMemory = "SELECT " + columnNames() + " FROM memories "
)

// SharedColumns lists the columns that are synced with teammates.
func SharedColumns() []Column {
	return columnsWhere(func(c Column) bool { return c.role != local })
}

func columnsWhere(keep func(Column) bool) []Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return !keep(c) })
}

func columnNames() string {
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return strings.Join(names, ", ")
}

func (c *Column) isText() bool { return c.Kind == TextColumn || c.Kind == ListColumn }

// text is a text or list column of m, as it is stored.
func (c *Column) text(m *Memory) string {
	if c.Kind == ListColumn {
		return strings.Join(*c.field(m).(*[]string), "\n")
	}
	return *c.field(m).(*string)
}

// setText is the reverse of text.
func (c *Column) setText(m *Memory, text string) {
	switch field := c.field(m).(type) {
	case *string:
		*field = text
	case *[]string:
		*field = nil
		if text != "" {
			*field = store.SplitLines(text)
		}
	}
}

// value is any other column of m.
func (c *Column) value(m *Memory) any { return reflect.ValueOf(c.field(m)).Elem().Interface() }

// assign is *to = *from, for two pointers of one type.
func assign(to, from any) { reflect.ValueOf(to).Elem().Set(reflect.ValueOf(from).Elem()) }

// scanMemory reads a row of selectMemory.
func scanMemory(row store.Row) (Memory, error) {
	var m Memory
	targets := make([]any, len(columns))
	for i := range columns {
		field := columns[i].field(&m)
		switch columns[i].Kind {
		case TextColumn:
			targets[i] = store.Text(field.(*string))
		case ListColumn:
			targets[i] = store.Lines(field.(*[]string))
		default:
			targets[i] = field
		}
	}
	if err := row.Scan(targets...); err != nil {
		return Memory{}, err
	}

	if !m.Quarantined {
		m.Source = ""
	}
	m.fade(store.Now())
	return m, nil
}

// shownTo blanks whatever c may not read, for replies about a memory that c named by id.
func (m Memory) shownTo(c caller.Caller) Memory {
	if m.Shows(c) {
		return m
	}
	hidden := m
	for _, column := range columns {
		if column.isText() && column.role != local {
			column.setText(&hidden, "")
		}
	}
	return hidden
}
