<?xml version="1.0" encoding="UTF-8"?>
<!-- For processes that publish raw pictures. Fast DDS's own shared-memory segment holds half a megabyte, which is
     less than one picture. UDP stays, for other hosts. The two times are those of fastdds_nodes.xml. -->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>pictures_shm</transport_id>
        <type>SHM</type>
        <segment_size>67108864</segment_size>
        <healthy_check_timeout_ms>500</healthy_check_timeout_ms>
      </transport_descriptor>
      <transport_descriptor>
        <transport_id>pictures_udp</transport_id>
        <type>UDPv4</type>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="pictures" is_default_profile="true">
      <rtps>
        <builtin>
          <discovery_config>
            <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
          </discovery_config>
        </builtin>
        <userTransports>
          <transport_id>pictures_shm</transport_id>
          <transport_id>pictures_udp</transport_id>
        </userTransports>
        <useBuiltinTransports>false</useBuiltinTransports>
      </rtps>
    </participant>
  </profiles>
</dds>
