// Package hardening_test checks, across packages, what happens to a user with a hostile file, a full
// disk or a released array.
package hardening_test
