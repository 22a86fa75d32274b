package words

// Origin says where quoted text comes from. date and revertedBy may be empty.
func Origin(source, date, revertedBy string) string {
	if date != "" {
		source += ", " + date
	}
	if revertedBy != "" {
		source += ", reverted by " + revertedBy
	}
	return source
}
