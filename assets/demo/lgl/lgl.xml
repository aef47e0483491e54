<articles>
  <article docid="0">
    <text>Floods closed two roads in Kisumu on Monday. The mayor of Kisumu opened a bridge.</text>
    <toponym><start>27</start><end>33</end><phrase>Kisumu</phrase><gaztag geonameid="191245"><lat>-0.10221</lat><lon>34.76171</lon></gaztag></toponym>
    <toponym><start>58</start><end>64</end><phrase>Kisumu</phrase><gaztag geonameid="191245"><lat>-0.10221</lat><lon>34.76171</lon></gaztag></toponym>
  </article>
  <article docid="1">
    <text>Floods closed two roads in Leipzig on Monday. The mayor of Leipzig opened a bridge.</text>
    <toponym><start>27</start><end>34</end><phrase>Leipzig</phrase><gaztag geonameid="2879139"><lat>51.33962</lat><lon>12.37129</lon></gaztag></toponym>
    <toponym><start>59</start><end>66</end><phrase>Leipzig</phrase><gaztag geonameid="2879139"><lat>51.33962</lat><lon>12.37129</lon></gaztag></toponym>
  </article>
  <article docid="2">
    <text>Prices rose in Peru last month. Floods closed two roads in Cusco on Monday.</text>
    <toponym><start>15</start><end>19</end><phrase>Peru</phrase><gaztag geonameid="3932488"><lat>-10.0</lat><lon>-76.0</lon></gaztag></toponym>
    <toponym><start>59</start><end>64</end><phrase>Cusco</phrase><gaztag geonameid="3941584"><lat>-13.53188</lat><lon>-71.96701</lon></gaztag></toponym>
  </article>
  <article docid="3">
    <text>The mayor of Hanoi opened a bridge. Floods closed two roads in Hanoi on Monday.</text>
    <toponym><start>13</start><end>18</end><phrase>Hanoi</phrase><gaztag geonameid="1581130"><lat>21.0245</lat><lon>105.84117</lon></gaztag></toponym>
    <toponym><start>63</start><end>68</end><phrase>Hanoi</phrase><gaztag geonameid="1581130"><lat>21.0245</lat><lon>105.84117</lon></gaztag></toponym>
  </article>
  <article docid="4">
    <text>Prices rose in Spain last month. Floods closed two roads in Toledo on Monday.</text>
    <toponym><start>15</start><end>20</end><phrase>Spain</phrase><gaztag geonameid="2510769"><lat>40.0</lat><lon>-4.0</lon></gaztag></toponym>
    <toponym><start>60</start><end>66</end><phrase>Toledo</phrase><gaztag geonameid="2510409"><lat>39.8581</lat><lon>-4.02263</lon></gaztag></toponym>
  </article>
  <article docid="5">
    <text>The mayor of Perth opened a bridge. A new ferry will serve Perth, Australia, from June.</text>
    <toponym><start>13</start><end>18</end><phrase>Perth</phrase><gaztag geonameid="2063523"><lat>-31.95224</lat><lon>115.8614</lon></gaztag></toponym>
    <toponym><start>59</start><end>64</end><phrase>Perth</phrase><gaztag geonameid="2063523"><lat>-31.95224</lat><lon>115.8614</lon></gaztag></toponym>
    <toponym><start>66</start><end>75</end><phrase>Australia</phrase><gaztag geonameid="2077456"><lat>-27.0</lat><lon>133.0</lon></gaztag></toponym>
  </article>
  <article docid="6">
    <text>The mayor of Lusaka opened a bridge. A new ferry will serve Lusaka, Zambia, from June.</text>
    <toponym><start>13</start><end>19</end><phrase>Lusaka</phrase><gaztag geonameid="909137"><lat>-15.40669</lat><lon>28.28713</lon></gaztag></toponym>
    <toponym><start>60</start><end>66</end><phrase>Lusaka</phrase><gaztag geonameid="909137"><lat>-15.40669</lat><lon>28.28713</lon></gaztag></toponym>
    <toponym><start>68</start><end>74</end><phrase>Zambia</phrase><gaztag geonameid="895949"><lat>-15.0</lat><lon>30.0</lon></gaztag></toponym>
  </article>
  <article docid="7">
    <text>A new ferry will serve Recife, Brazil, from June. Floods closed two roads in Recife on Monday.</text>
    <toponym><start>23</start><end>29</end><phrase>Recife</phrase><gaztag geonameid="3390760"><lat>-8.05389</lat><lon>-34.88111</lon></gaztag></toponym>
    <toponym><start>31</start><end>37</end><phrase>Brazil</phrase><gaztag geonameid="3469034"><lat>-10.0</lat><lon>-55.0</lon></gaztag></toponym>
    <toponym><start>77</start><end>83</end><phrase>Recife</phrase><gaztag geonameid="3390760"><lat>-8.05389</lat><lon>-34.88111</lon></gaztag></toponym>
  </article>
</articles>
