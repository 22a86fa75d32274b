package store

import (
	"database/sql"
	"database/sql/driver"
	"time"
)

// Time is an instant, stored as Unix milliseconds and shown in UTC to the second. Zero is "never".
type Time int64

// Now is the current time.
func Now() Time { return At(time.Now()) }

// At converts a time.Time.
func At(t time.Time) Time { return Time(t.UnixMilli()) }

// Add returns the instant d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub returns the time from u to t.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t-u) * time.Millisecond }

// Local converts to a time.Time in the local zone.
func (t Time) Local() time.Time { return time.UnixMilli(int64(t)) }

// MarshalText implements encoding.TextMarshaler.
func (t Time) MarshalText() ([]byte, error) {
	return t.Local().UTC().AppendFormat(nil, time.RFC3339), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Time) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.RFC3339, string(text))
	if err != nil {
		return err
	}
	*t = At(parsed)
	return nil
}

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) { return int64(t), nil }

// Scan implements sql.Scanner.
func (t *Time) Scan(column any) error {
	var millis sql.NullInt64
	if err := millis.Scan(column); err != nil {
		return err
	}
	*t = Time(millis.Int64)
	return nil
}
