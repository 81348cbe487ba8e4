"""The course as web pages: served by `gradkit learn`, or written out by `gradkit site`."""
