// Package blank keeps old copies of rows out of a database's file.
//
// With secure_delete, SQLite zeroes a row where it is deleted. But when it splits or merges pages, it
// leaves copies of the rows that moved in the unused middle of a page. This package is a layer
// over SQLite's file access that zeroes that part of each page on its way to the file.
package blank

import "encoding/binary"

// The offsets and values here are from https://sqlite.org/fileformat2.html.
const (
	fileHeaderSize = 100

	interiorIndexPage = 2
	interiorTablePage = 5
	leafIndexPage     = 10
	leafTablePage     = 13

	// Other pages begin with a page number. Below this many pages, its first byte is never one of the types above.
	maxPages = interiorIndexPage << 24
)

// gapOf returns the unused bytes between a b-tree page's cell pointers and its cells. Any other page has none.
// It is not for the first page, which begins with the file's header.
func gapOf(page, fileHeader []byte) []byte {
	if !hasPlainPages(fileHeader, len(page)) {
		return nil
	}
	var pageHeaderSize int
	switch page[0] {
	case leafIndexPage, leafTablePage:
		pageHeaderSize = 8
	case interiorIndexPage, interiorTablePage:
		pageHeaderSize = 12
	default:
		return nil
	}
	cells := int(binary.BigEndian.Uint16(page[3:]))
	start := pageHeaderSize + 2*cells
	end := int(binary.BigEndian.Uint16(page[5:]))
	if start > end || end > len(page) { // the page is damaged, and is left as it is
		return nil
	}
	return page[start:end]
}

// hasPlainPages reports whether a file's pages have this size, and the first byte of each tells whether it is part of a b-tree.
func hasPlainPages(fileHeader []byte, size int) bool {
	pages := binary.BigEndian.Uint32(fileHeader[28:])
	hasPointerMaps := binary.BigEndian.Uint32(fileHeader[52:]) != 0 // only with auto_vacuum, which Mesh never sets
	return pageSizeOf(fileHeader) == size && pages < maxPages && !hasPointerMaps
}

func pageSizeOf(fileHeader []byte) int { return int(binary.BigEndian.Uint16(fileHeader[16:])) }
