module github.com/santhosh-tekuri/jsonschema/v6

go 1.26

require golang.org/x/text v0.45.0
