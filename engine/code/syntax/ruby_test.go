package syntax

import (
	"strings"
	"testing"
)

func TestRuby(t *testing.T) {
	checkExamples(t, "a.rb", []example{
		{"imports", `# frozen_string_literal: true
require "a/b"
require_relative 'c'
`, `
			import a/b|*|
			import c|*|
			!calls
			!doc`},
		{"definitions", `
module Shop
  module Priced
    def <=>(other) end
  end
  # Holds items.
  class Cart < Base::Model
    include Priced
    attr_reader :store
    Line = Struct.new(:item)
    def initialize(limit = 1)
      @store = Store.new
      @log ||= A::Log.new
    end
    class << self
      private
      def build; end
    end
    def owner=(user); end
    alias add push
    def secret; end
    private :secret
    private def inner; end
    def shown; end
    private
    def hidden; end
  end
end
`, `
			namespace Shop public
			interface Shop.Priced public
			method Shop.Priced.<=> public
			class Shop.Cart public < Base.Model < Priced
			Shop.Cart: class Cart < Base::Model
			Shop.Cart doc "Holds items."
			field Shop.Cart.store public = Store()
			field Shop.Cart.log = A.Log()
			class Shop.Cart.Line public
			Shop.Cart.initialize: def initialize(limit = 1)
			method Shop.Cart.build
			method Shop.Cart.owner= public
			method Shop.Cart.add public
			method Shop.Cart.secret
			method Shop.Cart.inner
			method Shop.Cart.shown public
			method Shop.Cart.hidden`},
		{"receivers", `
class A
  before_action :sign_in
  get "/a", to: "x#y"
  def f(other)
    cart = Cart.new
    cart = cart.open
    cart&.empty?
    helper
    items.each { |item| item.price }
    @store.save
    self.class.build
    other.run
  rescue Oops => error
    error.report
  end
end
`, `
			A uses sign_in
			A calls get
			A.f calls Cart
			A.f calls Cart().open().empty?
			A.f calls helper
			A.f calls items
			A.f calls items()[].price
			A.f calls store.save
			A.f calls A.build
			A.f calls ?.run
			A.f calls Oops().report
			!calls other
			!calls cart
			!calls error`},
	})
}

func TestALongCommentIsNoPartOfASignature(t *testing.T) {
	comment := strings.Repeat("        # Explains the method below.\n", 300)
	checkExamples(t, "a.rb", []example{
		{"module", "module Shop # :nodoc:\n" + comment + "  def open; end\nend\n", "Shop: module Shop"},
		{"parameters", "def open(door,\n" + comment + "  key)\nend\n", "open: def open(door, key)"},
	})
}
