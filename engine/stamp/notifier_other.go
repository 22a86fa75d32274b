//go:build !linux

package stamp

// notifier stands in for a queue that these systems lack. Their reports come some time after the change, or need a
// descriptor for each file.
type notifier struct{}

func newNotifier() *notifier { return nil }

func (*notifier) watch(string) bool                      { return false }
func (*notifier) drain() (events []event, complete bool) { return nil, false }
func (*notifier) unwatchAll()                            {}
func (*notifier) close()                                 {}
